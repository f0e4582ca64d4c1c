// WebGPU's error classes, and the addon's {name, message} as one of them or as an exception.
'use strict';
const native = require('./wtex.node');

class GPUError {
  constructor(message) {
    this.message = message;
  }
}
class GPUValidationError extends GPUError {}
class GPUOutOfMemoryError extends GPUError {}
class GPUInternalError extends GPUError {}

const classes = {
  GPUValidationError,
  GPUOutOfMemoryError,
  GPUInternalError,
  TypeError,
  RangeError,
};

function toError({ name, message }) {
  return name in classes ? new classes[name](message) : new DOMException(message, name);
}

// For a call that may raise a validation error which in JavaScript is an exception, and so must
// reach no scope. It is tried in a scope of its own, and repeated outside it for any other error.
function screened(device, call) {
  let result, report;
  native.pushErrorScope(device, 'validation');
  try {
    result = call();
  } finally {
    report = native.popErrorScope(device);
  }
  if (!report) return result;
  if (report.name === GPUValidationError.name) return call();
  throw toError(report);
}

module.exports = {
  screened,
  toError,
  GPUError,
  GPUValidationError,
  GPUOutOfMemoryError,
  GPUInternalError,
};
