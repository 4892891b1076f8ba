// Signs and posts, and stores nothing: what no durable sender can beat.
import { listen, send, toDelivery } from "./front.js";

const AT_ONCE = 128;
const waiting = [];
let [taken, senders] = [0, 0];

async function sendAll() {
  while (taken < waiting.length) await send(waiting[taken++]);
  senders--;
}

listen((events) => {
  waiting.push(...events.map(toDelivery));
  while (senders < AT_ONCE && taken < waiting.length) {
    senders++;
    void sendAll();
  }
});
