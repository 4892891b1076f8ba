import { once } from "node:events";
import { connect, createServer } from "node:net";

/** A TCP relay on loopback, standing for the network between the service and its database. */
export async function startLink(targetPort) {
  const sockets = new Set();
  let silent = false;
  const track = (socket) => {
    sockets.add(socket.setNoDelay());
    return socket.on("error", () => {}).on("close", () => sockets.delete(socket));
  };
  const server = createServer((near) => {
    track(near);
    if (silent) return;
    const far = track(connect(targetPort, "127.0.0.1"));
    near.pipe(far).pipe(near);
    near.on("close", () => near.lost || far.destroy());
    far.on("close", () => far.lost || near.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const link = {
    port: server.address().port,
    cut() {
      for (const socket of sockets) socket.resetAndDestroy();
    },
    /** Open connections never carry another byte, not even their closing. New ones get no answer until `mend`. */
    silence() {
      silent = true;
      for (const socket of sockets) Object.assign(socket.unpipe().pause(), { lost: true });
    },
    mend() {
      silent = false;
    },
    async close() {
      for (const socket of sockets) socket.destroy();
      await once(server.close(), "close");
    },
  };
  return link;
}
