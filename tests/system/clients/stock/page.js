// Runs the browser clients on their default settings. `next` gives what they received, one item at a time.

const received = new TransformStream({}, {}, { highWaterMark: Infinity });
const [writer, reader] = [received.writable.getWriter(), received.readable.getReader()];
const note = (item) => void writer.write(item);

window.next = async () => (await reader.read()).value;

window.listen = (url) => {
  window.source = new EventSourcePolyfill(url);
  source.onmessage = ({ lastEventId }) => note(parseInt(lastEventId));
};

/** Calls as Google's generated code does, with messages as arrays of bytes. */
window.call = async ([url, request, metadata]) => {
  const { GrpcWebClientBase, MethodDescriptor, MethodType } = await import("./node_modules/grpc-web/index.esm.js");
  const streams = url.endsWith("/WatchGame");
  const type = streams ? MethodType.SERVER_STREAMING : MethodType.UNARY;
  const [encode, decode] = [(bytes) => Uint8Array.from(bytes), (bytes) => [...bytes]];
  const method = new MethodDescriptor(new URL(url).pathname, type, Array, Array, encode, decode);
  const onData = (data) => note({ data });
  const onError = ({ code, message, metadata }) => note({ code, message, metadata });
  const client = new GrpcWebClientBase({});
  if (streams) {
    const stream = client.serverStreaming(url, request, metadata, method);
    stream.on("data", onData).on("error", onError).on("end", () => note("end"));
  } else {
    client.rpcCall(url, request, metadata, method, (error, data) => (error ? onError(error) : onData(data)));
  }
};
