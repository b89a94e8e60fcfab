// ONNX Runtime would start an uploader of usage data, and keep an identifier on disk. It reads this from the process's
// own environment, of which a worker has only a copy: so the main thread loads this module before it starts workers.
process.env.ORT_DISABLE_TELEMETRY ??= '1';
