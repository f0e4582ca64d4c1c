// Copies video frames to rgba32float textures in headless Chromium, for video_peers.c.
//
//     node chromium.mjs <browser> <frames.json> <output>
//
// The input is a list of {init, data, ...}: a VideoFrameBufferInit, the frame's bytes and the
// destination's options. The output is the textures' floats, end to end.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';

// Runs in the browser.
async function copyFrames(frames) {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    const rows = [];
    for (const { init, data, ...options } of frames) {
        const source = new VideoFrame(new Uint8Array(data), { ...init, timestamp: 0 });
        const size = [source.displayWidth, source.displayHeight];
        const { COPY_SRC, COPY_DST, RENDER_ATTACHMENT } = GPUTextureUsage;
        const usage = COPY_SRC | COPY_DST | RENDER_ATTACHMENT;
        device.pushErrorScope('validation');
        const texture = device.createTexture({ size, format: 'rgba32float', usage });
        device.queue.copyExternalImageToTexture({ source }, { texture, ...options }, size);
        const bytesPerRow = Math.ceil(size[0] / 16) * 256;
        const buffer = device.createBuffer({
            size: bytesPerRow * size[1],
            usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ,
        });
        const encoder = device.createCommandEncoder();
        encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, size);
        device.queue.submit([encoder.finish()]);
        const error = await device.popErrorScope();
        if (error) throw new Error(error.message);
        await buffer.mapAsync(GPUMapMode.READ);
        for (let y = 0; y < size[1]; y++)
            rows.push(buffer.getMappedRange(y * bytesPerRow, size[0] * 16));
        source.close();
    }
    return new Blob(rows);
}

const [program, input, output] = process.argv.slice(2);
const page = `<script>(${copyFrames})(${readFileSync(input)}).then(
    body => fetch('/result', { method: 'POST', body }),
    error => fetch('/error', { method: 'POST', body: String(error) }))</script>`;

let finish;
const finished = new Promise(resolve => (finish = resolve));
const server = createServer(async (request, response) => {
    const body = await buffer(request);
    response.writeHead(200, { 'content-type': 'text/html' }).end(page);
    if (request.url === '/result') finish({ body });
    if (request.url === '/error') finish({ error: body.toString() });
}).listen(0, '127.0.0.1');
await once(server, 'listening');

const profile = mkdtempSync(join(tmpdir(), 'wtex-chromium-'));
const browser = spawn(program, [
    '--headless', `--user-data-dir=${profile}`, '--enable-unsafe-webgpu',
    '--use-webgpu-adapter=swiftshader', '--enable-features=Vulkan', '--use-vulkan=swiftshader',
    '--use-angle=swiftshader', '--disable-quic', '--no-first-run', '--disable-sync',
    '--disable-background-networking', '--disable-component-update',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    `http://127.0.0.1:${server.address().port}/`,
], { stdio: ['ignore', 'ignore', 'pipe'] });
// The pipe closes only when the browser's own children have ended too.
browser.stderr.resume();
const closed = new Promise(resolve => browser.on('close', resolve));
browser.on('error', error => finish({ error: error.message }));
closed.then(() => finish({ error: 'the browser ended early' }));
setTimeout(() => finish({ error: 'the browser gave no answer in 100 seconds' }), 100e3);

const { body, error } = await finished;
browser.kill();
await closed;
rmSync(profile, { recursive: true, force: true, maxRetries: 10 });
if (body) writeFileSync(output, body);
else console.error(`chromium.mjs: ${error}`);
process.exit(body ? 0 : 1);
