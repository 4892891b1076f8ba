// The obvious use of Inngest: one run for each delivery. It stores nothing.
import { Inngest } from "inngest";
import { serve } from "inngest/node";
import { listen, send, toDelivery } from "./front.js";

const client = new Inngest({ id: "plain" });
const deliver = client.createFunction({ id: "deliver", triggers: [{ event: "plain/delivery" }] }, ({ event, step }) =>
  step.run("attempt", () => send(event.data)),
);

listen(
  (events) => client.send(events.map((event) => ({ name: "plain/delivery", data: toDelivery(event) }))),
  serve({ client, functions: [deliver], serveOrigin: `http://127.0.0.1:${process.env.PORT}` }),
);
