// wtex for C++17 and later: handles that own their objects, and arguments by reference, since C++
// has no compound literals. It adds no state and throws nothing.
//
//     wtex::Texture texture = wtex::texture_create(device, {.size = {64, 64}, .format = format,
//                                                           .usage = WTEX_USAGE_COPY_DST});
//     wtex::write_texture(device, {texture}, data, size, {.bytes_per_row = 256}, {64, 64});
//     wtex_texture_resize(texture, 32, 32);
//
// Each function here is the C call of the same name, and has its contract. `{}` stands for an
// optional argument that is left out. One that makes an object returns it, and stores its status
// in the optional last argument. For any other call, pass a handle straight to C.
#ifndef WTEX_WTEX_HPP
#define WTEX_WTEX_HPP

#include <utility>
#include <wtex/vulkan.h>

// These are installed with their libraries, which only a program that calls them must link.
#if __has_include(<wtex/image.h>)
#include <wtex/image.h>
#endif
#if __has_include(<wtex/load.h>)
#include <wtex/load.h>
#endif

namespace wtex {

// Owns a C handle, or none. It can be moved.
template <class T, void (*Release)(T *)> class Unique {
  public:
    Unique() noexcept = default;
    // Takes over the release that `handle` is owed.
    explicit Unique(T *handle) noexcept : handle_(handle) {}
    Unique(Unique &&other) noexcept : handle_(other.detach()) {}
    Unique &operator=(Unique &&other) noexcept {
        reset(other.detach());
        return *this;
    }
    ~Unique() {
        reset();
    }

    // The C handle, which is only lent. A temporary lends none, since it would dangle.
    T *get() const noexcept {
        return handle_;
    }
    operator T *() const &noexcept {
        return handle_;
    }
    operator T *() const && = delete;

    // Releases the handle, and takes over another if one is given.
    void reset(T *handle = nullptr) noexcept {
        if (T *old = std::exchange(handle_, handle))
            Release(old);
    }
    // Gives the handle to the caller, who must release it.
    T *detach() noexcept {
        return std::exchange(handle_, nullptr);
    }
    // Releases the handle, and gives the place where a C call may store a new one.
    T **put() noexcept {
        reset();
        return &handle_;
    }

  private:
    T *handle_ = nullptr;
};

// The same for a handle that can be retained. A copy shares the object.
template <class T, void (*Release)(T *), void (*Retain)(T *)>
class Shared : public Unique<T, Release> {
  public:
    using Unique<T, Release>::Unique;
    Shared() noexcept = default;
    Shared(Shared &&other) noexcept = default;
    Shared(const Shared &other) noexcept : Unique<T, Release>(other.get()) {
        Retain(other.get());
    }
    Shared &operator=(Shared other) noexcept {
        this->reset(other.detach());
        return *this;
    }
};

namespace detail {

inline void end_frame(wtex_frame *frame) {
    wtex_frame_end(frame, nullptr);
}

// Calls `get`, whose last argument takes the result.
template <class Result, class Get, class... Arguments>
Result fetch(wtex_status *status, Get get, Arguments... arguments) {
    Result result{};
    wtex_status outcome = get(arguments..., &result);
    if (status)
        *status = outcome;
    return result;
}

// The same for a new handle.
template <class Handle, class... Arguments>
Handle make(wtex_status *status, Arguments... arguments) {
    return Handle(fetch<decltype(Handle().get())>(status, arguments...));
}

} // namespace detail

using Device = Shared<wtex_device, wtex_device_release, wtex_device_retain>;
using Texture = Shared<wtex_texture, wtex_texture_release, wtex_texture_retain>;
using View = Shared<wtex_view, wtex_view_release, wtex_view_retain>;
using Buffer = Shared<wtex_buffer, wtex_buffer_release, wtex_buffer_retain>;
using Encoder = Unique<wtex_encoder, wtex_encoder_release>;
using Commands = Unique<wtex_commands, wtex_commands_release>;
using Readback = Unique<wtex_readback, wtex_readback_release>;
using Reservation = Unique<wtex_reservation, wtex_reservation_release>;
using Frame = Unique<wtex_frame, detail::end_frame>; // releasing it ends it

// ---- Devices. On failure the handle is empty, and `error` has the status.

inline Device device_create(const wtex_device_desc &desc = {}, wtex_error *error = nullptr) {
    Device device;
    wtex_device_create(&desc, device.put(), error);
    return device;
}

inline Device device_create_with_loader(const wtex_device_desc &desc,
                                        PFN_vkGetInstanceProcAddr get_instance_proc_addr,
                                        wtex_error *error = nullptr) {
    Device device;
    wtex_device_create_with_loader(&desc, get_instance_proc_addr, device.put(), error);
    return device;
}

inline Device device_import(const wtex_device_desc &desc, const wtex_vulkan_import &imported,
                            wtex_error *error = nullptr) {
    Device device;
    wtex_device_import(&desc, &imported, device.put(), error);
    return device;
}

// ---- Textures, views and buffers

inline wtex_usage default_usage(const wtex_device *device, const wtex_texture_desc &desc) {
    return wtex_default_usage(device, &desc);
}

inline Texture texture_create(wtex_device *device, const wtex_texture_desc &desc,
                              wtex_status *status = nullptr) {
    return detail::make<Texture>(status, wtex_texture_create, device, &desc);
}

// With `options` in place of the description's `vulkan`.
inline Texture texture_create(wtex_device *device, wtex_texture_desc desc,
                              const wtex_vulkan_options &options, wtex_status *status = nullptr) {
    desc.vulkan = &options;
    return texture_create(device, desc, status);
}

inline Texture texture_wrap(wtex_device *device, const wtex_texture_desc &desc,
                            const wtex_vulkan_image &image, wtex_status *status = nullptr) {
    return detail::make<Texture>(status, wtex_texture_wrap, device, &desc, &image);
}

inline View view_create(wtex_texture *texture, const wtex_view_desc &desc = {},
                        wtex_status *status = nullptr) {
    return detail::make<View>(status, wtex_view_create, texture, &desc);
}

inline Buffer buffer_create(wtex_device *device, const wtex_buffer_desc &desc,
                            wtex_status *status = nullptr) {
    return detail::make<Buffer>(status, wtex_buffer_create, device, &desc);
}

inline Buffer buffer_create(wtex_device *device, wtex_buffer_desc desc,
                            const wtex_vulkan_options &options, wtex_status *status = nullptr) {
    desc.vulkan = &options;
    return buffer_create(device, desc, status);
}

inline VkImage texture_vk_image(wtex_texture *texture, wtex_status *status = nullptr) {
    return detail::fetch<VkImage>(status, wtex_texture_vk_image, texture);
}

inline VkImageView texture_vk_view(wtex_texture *texture, wtex_status *status = nullptr) {
    return detail::fetch<VkImageView>(status, wtex_texture_vk_view, texture);
}

inline VkImageView view_vk_view(wtex_view *view, wtex_status *status = nullptr) {
    return detail::fetch<VkImageView>(status, wtex_view_vk_view, view);
}

inline VkBuffer buffer_vk_buffer(wtex_buffer *buffer, wtex_status *status = nullptr) {
    return detail::fetch<VkBuffer>(status, wtex_buffer_vk_buffer, buffer);
}

// ---- Reads and writes

inline Readback texture_read_async(wtex_texture *texture, wtex_read_as as = WTEX_READ_BYTES,
                                   wtex_status *status = nullptr) {
    return detail::make<Readback>(status, wtex_texture_read_async, texture, as);
}

inline wtex_status read_texture(wtex_device *device, const wtex_texture_copy &source,
                                wtex_extent extent, wtex_read_as as, void *data, size_t size) {
    return wtex_read_texture(device, &source, extent, as, data, size);
}

inline Readback read_texture_async(wtex_device *device, const wtex_texture_copy &source,
                                   wtex_extent extent, wtex_read_as as = WTEX_READ_BYTES,
                                   wtex_status *status = nullptr) {
    return detail::make<Readback>(status, wtex_read_texture_async, device, &source, extent, as);
}

inline wtex_status write_texture(wtex_device *device, const wtex_texture_copy &destination,
                                 const void *data, size_t size, const wtex_data_layout &layout,
                                 wtex_extent extent) {
    return wtex_write_texture(device, &destination, data, size, &layout, extent);
}

inline wtex_status write_mips(wtex_device *device, wtex_texture *texture,
                              const wtex_mip_chain &chain) {
    return wtex_write_mips(device, texture, &chain);
}

inline Reservation reserve_write(wtex_device *device, const wtex_texture_copy &destination,
                                 wtex_extent extent, uint64_t timeout_ns, void **data,
                                 size_t *size = nullptr, wtex_status *status = nullptr) {
    return detail::make<Reservation>(status, [&](wtex_reservation **made) {
        return wtex_reserve_write(device, &destination, extent, timeout_ns, made, data, size);
    });
}

inline wtex_status copy_external_image_to_texture(wtex_device *device,
                                                  const wtex_external_source &source,
                                                  const wtex_external_dest &destination,
                                                  wtex_extent extent) {
    return wtex_copy_external_image_to_texture(device, &source, &destination, extent);
}

// ---- Encoders

inline Encoder encoder_create(wtex_device *device, const char *label = nullptr,
                              wtex_status *status = nullptr) {
    return detail::make<Encoder>(status, wtex_encoder_create, device, label);
}

inline wtex_status copy_texture_to_texture(wtex_encoder *encoder, const wtex_texture_copy &source,
                                           const wtex_texture_copy &destination,
                                           wtex_extent extent) {
    return wtex_copy_texture_to_texture(encoder, &source, &destination, extent);
}

inline wtex_status copy_buffer_to_texture(wtex_encoder *encoder, const wtex_buffer_copy &source,
                                          const wtex_texture_copy &destination,
                                          wtex_extent extent) {
    return wtex_copy_buffer_to_texture(encoder, &source, &destination, extent);
}

inline wtex_status copy_texture_to_buffer(wtex_encoder *encoder, const wtex_texture_copy &source,
                                          const wtex_buffer_copy &destination, wtex_extent extent) {
    return wtex_copy_texture_to_buffer(encoder, &source, &destination, extent);
}

inline wtex_status copy_canvas_to_texture(wtex_encoder *encoder, const wtex_external_source &source,
                                          const wtex_external_dest &destination,
                                          wtex_extent extent) {
    return wtex_copy_canvas_to_texture(encoder, &source, &destination, extent);
}

inline wtex_status clear_attachment(wtex_encoder *encoder, const wtex_attachment &attachment,
                                    const wtex_clear_value &value = {}) {
    return wtex_clear_attachment(encoder, &attachment, &value);
}

inline wtex_status discard_attachment(wtex_encoder *encoder, const wtex_attachment &attachment) {
    return wtex_discard_attachment(encoder, &attachment);
}

inline wtex_status resolve_attachment(wtex_encoder *encoder, const wtex_attachment &source,
                                      const wtex_attachment &target) {
    return wtex_resolve_attachment(encoder, &source, &target);
}

// wtex_generate_mipmaps_with_options.
inline wtex_status generate_mipmaps(wtex_encoder *encoder, wtex_texture *texture,
                                    const wtex_mipmap_options &options = {}) {
    return wtex_generate_mipmaps_with_options(encoder, texture, &options);
}

inline wtex_status blit_texture(wtex_encoder *encoder, const wtex_blit_region &source,
                                const wtex_blit_region &destination) {
    return wtex_blit_texture(encoder, &source, &destination);
}

// The result is empty for a frame's encoder.
inline Commands encoder_finish(wtex_encoder *encoder, wtex_status *status = nullptr) {
    return detail::make<Commands>(status, wtex_encoder_finish, encoder);
}

inline wtex_status encoder_submit(Encoder encoder) {
    return wtex_encoder_submit(encoder.detach());
}

// ---- Submitting, one at a time. For several, use the C calls.

inline wtex_status submit(wtex_device *device, wtex_commands *commands) {
    return wtex_submit(device, 1, &commands);
}

inline wtex_status submit_vulkan(wtex_device *device, const VkSubmitInfo &info,
                                 VkFence fence = VK_NULL_HANDLE, uint64_t *ticket = nullptr) {
    return wtex_submit_vulkan(device, 1, &info, fence, ticket);
}

inline wtex_status submit_vulkan2(wtex_device *device, const VkSubmitInfo2 &info,
                                  VkFence fence = VK_NULL_HANDLE, uint64_t *ticket = nullptr) {
    return wtex_submit_vulkan2(device, 1, &info, fence, ticket);
}

// ---- Frames

inline Frame frame_begin(wtex_device *device, wtex_status *status = nullptr) {
    return detail::make<Frame>(status, wtex_frame_begin, device);
}

inline wtex_status frame_end(Frame frame, uint64_t *ticket = nullptr) {
    return wtex_frame_end(frame.detach(), ticket);
}

inline Encoder frame_encoder(wtex_frame *frame, VkCommandBuffer command_buffer,
                             const char *label = nullptr, wtex_status *status = nullptr) {
    return detail::make<Encoder>(status, wtex_frame_encoder, frame, command_buffer, label);
}

inline Readback encoder_read(wtex_encoder *encoder, const wtex_texture_copy &source,
                             wtex_extent extent, wtex_read_as as = WTEX_READ_BYTES,
                             wtex_status *status = nullptr) {
    return detail::make<Readback>(status, wtex_encoder_read, encoder, &source, extent, as);
}

// ---- Files. On failure the result is empty, and `error` has the status.

#ifdef WTEX_IMAGE_H
// Decoded pixels, which are freed with it. It can be moved.
struct Image : wtex_pixels {
    Image() noexcept : wtex_pixels{} {}
    Image(Image &&other) noexcept : wtex_pixels(std::exchange<wtex_pixels>(other, wtex_pixels{})) {}
    Image &operator=(Image other) noexcept {
        std::swap<wtex_pixels>(*this, other);
        return *this;
    }
    ~Image() {
        wtex_image_free(this);
    }
};

inline Image image_decode(const void *data, size_t size, const wtex_image_options &options = {},
                          wtex_error *error = nullptr) {
    Image image;
    wtex_image_decode(data, size, &options, &image, error);
    return image;
}

inline Image image_load(const char *path, const wtex_image_options &options = {},
                        wtex_error *error = nullptr) {
    Image image;
    wtex_image_load(path, &options, &image, error);
    return image;
}
#endif

#ifdef WTEX_LOAD_H
inline Texture texture_load(wtex_device *device, const wtex_load_desc &desc,
                            wtex_load_info *info = nullptr, wtex_error *error = nullptr) {
    Texture texture;
    wtex_texture_load(device, &desc, texture.put(), info, error);
    return texture;
}
#endif

} // namespace wtex

// These C calls would release a handle that is still owned.
void wtex_device_release(const wtex::Device &) = delete;
void wtex_texture_release(const wtex::Texture &) = delete;
void wtex_view_release(const wtex::View &) = delete;
void wtex_buffer_release(const wtex::Buffer &) = delete;
void wtex_encoder_release(const wtex::Encoder &) = delete;
void wtex_encoder_submit(const wtex::Encoder &) = delete;
void wtex_commands_release(const wtex::Commands &) = delete;
void wtex_readback_release(const wtex::Readback &) = delete;
void wtex_reservation_release(const wtex::Reservation &) = delete;
void wtex_frame_end(const wtex::Frame &, uint64_t *) = delete;

#endif
