import { randomInt } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

export const BOT = { id: 7_000_001, is_bot: true, first_name: "Telm", username: "telm_test_bot" };
export const BOT_TOKEN = `${BOT.id}:stand-in-token-0123456789`;

const DEFAULT_UPDATES = ["message", "my_chat_member"];

export const person = (first_name = "Aïsha") => ({ id: randomInt(1, 2 ** 40), is_bot: false, first_name });

function refuse(error_code, description, parameters = undefined) {
  throw { ok: false, error_code, description, parameters };
}

/** A stand-in for the Bot API on loopback, with Telegram's documented limits and errors, and the people who use it. */
export async function startBotApi() {
  const signals = new EventEmitter();
  const chats = new Map();
  let [nextUpdateId, allowed] = [1000, DEFAULT_UPDATES];

  function chatOf(id) {
    const chat = chats.get(id) ?? refuse(400, "Bad Request: chat not found");
    if (chat.movedTo) {
      refuse(400, "Bad Request: group chat was upgraded to a supergroup chat", { migrate_to_chat_id: chat.movedTo });
    }
    if (chat.blocked) refuse(403, "Forbidden: bot was blocked by the user");
    const isOut = ["left", "kicked"].includes(chat.members.get(BOT.id)?.status);
    return isOut ? refuse(403, "Forbidden: bot was kicked from the supergroup chat") : chat;
  }

  const methods = {
    getMe: () => BOT,
    getWebhookInfo: () => ({ url: telegram.webhook?.url ?? "" }),
    setWebhook(webhook) {
      telegram.webhook = webhook;
      return true;
    },
    async getUpdates({ offset = 0, limit = 100, timeout = 0, allowed_updates = allowed }, response) {
      if (telegram.webhook) refuse(409, "Conflict: can't use getUpdates method while webhook is active");
      allowed = allowed_updates;
      telegram.pending = telegram.pending.filter(({ update_id }) => update_id >= offset);
      signals.emit("change", "conflict");
      if (telegram.pending.length === 0 && timeout > 0) {
        const reason = await new Promise((resolve) => {
          const timer = setTimeout(end, timeout * 1000);
          function end(cause = undefined) {
            clearTimeout(timer);
            signals.off("change", end);
            resolve(cause);
          }
          signals.on("change", end);
          response.on("close", end);
          if (telegram.hasRival) end("conflict");
        });
        if (reason === "conflict") {
          telegram.conflicts++;
          refuse(
            409,
            "Conflict: terminated by other getUpdates request; make sure that only one bot instance is running",
          );
        }
      }
      return telegram.pending.slice(0, limit);
    },
    getChatAdministrators: ({ chat_id }) =>
      [...chatOf(chat_id).members.values()].filter(({ status }) => ["creator", "administrator"].includes(status)),
    getChat: ({ chat_id }) => ({ id: chat_id, type: chatOf(chat_id).type }),
    getChatMember: ({ chat_id, user_id }) =>
      chatOf(chat_id).members.get(user_id) ?? { status: "left", user: { id: user_id } },
    sendMessage(message) {
      const chat = chatOf(message.chat_id);
      if (message.text.length > 4096) refuse(400, "Bad Request: message is too long");
      const within = (ms) => chat.messages.filter(({ at }) => at > Date.now() - ms).length;
      if (chat.type !== "private" && (within(1000) >= 1 || within(60_000) >= 20)) {
        telegram.floods++;
        refuse(429, "Too Many Requests: retry after 1", { retry_after: 1 });
      }
      chat.messages.push({ ...message, at: Date.now() });
      return { message_id: chat.messages.length, chat: { id: chat.id }, text: message.text };
    },
  };

  const server = createServer(async (request, response) => {
    const [, token, method] = /^\/bot([^/]*)\/(\w+)/.exec(request.url) ?? [];
    const params = await json(request).catch(() => ({}));
    telegram.calls.push(method);
    if (telegram.outage === "silent") return;
    let reply = {};
    try {
      if (telegram.outage) refuse(...telegram.outage);
      if (token !== BOT_TOKEN) refuse(401, "Unauthorized");
      reply = { ok: true, result: await methods[method](params, response) };
    } catch (refusal) {
      reply = refusal;
    }
    response.writeHead(reply.error_code ?? 200, { "content-type": "application/json" }).end(JSON.stringify(reply));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  function announce(kind, content) {
    const update = { update_id: nextUpdateId++, [kind]: content };
    if (allowed.includes(kind)) telegram.repeat(update);
    return update;
  }

  const now = () => Math.floor(Date.now() / 1000);

  function createChat(id, type, title = undefined, members = new Map()) {
    const head = () => ({ id, type, title: chat.title });
    const chat = {
      id,
      type,
      title,
      members,
      messages: [],
      /** Changes someone's place in the chat, and gives the update. Only a bot that is an admin hears about others. */
      set(user, state, from = user, date = now()) {
        const old_chat_member = members.get(user.id) ?? { user, status: "left" };
        members.set(user.id, { user, ...(typeof state === "string" ? { status: state } : state) });
        const change = { chat: head(), from, date, old_chat_member, new_chat_member: members.get(user.id) };
        if (user === BOT) return announce("my_chat_member", change);
        return members.get(BOT.id)?.status === "administrator" ? announce("chat_member", change) : undefined;
      },
      say: (from, fields) => announce("message", { message_id: 1, date: now(), chat: head(), from, ...fields }),
      /** Gives the supergroup. Telegram tells the bot that it has joined before it says where the chat came from. */
      upgrade({ quietly = false } = {}) {
        const next = createChat(-1_000_000_000_000 + id, "supergroup", chat.title, new Map(members));
        chat.movedTo = next.id;
        if (quietly) return next;
        next.set(BOT, members.get(BOT.id).status);
        next.say(undefined, { migrate_from_chat_id: id });
        chat.say(undefined, { migrate_to_chat_id: next.id });
        return next;
      },
    };
    chats.set(id, chat);
    return chat;
  }

  const telegram = {
    env: { TELEGRAM_BOT_TOKEN: BOT_TOKEN, TELEGRAM_API_ROOT: `http://127.0.0.1:${server.address().port}` },
    /** Updates that have not been confirmed. */
    pending: [],
    calls: [],
    conflicts: 0,
    floods: 0,
    webhook: undefined,
    /** Another program polls the bot. */
    hasRival: false,
    /** "silent", or the code, description and parameters that every call is refused with. */
    outage: undefined,
    repeat(update) {
      telegram.pending.push(update);
      signals.emit("change");
    },
    /** A new chat, whose `owner` has added the bot. */
    addChat({ title = "Gophers", type = "supergroup", bot = "administrator", owner = person("Owner") } = {}) {
      const chat = createChat(-randomInt(1, 2 ** 32), type, title);
      chat.members.set(owner.id, { user: owner, status: "creator" });
      return Object.assign(chat, { owner, added: chat.set(BOT, bot, owner) });
    },
    privateChat: (user) => chats.get(user.id) ?? createChat(user.id, "private"),
    async close() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
  return telegram;
}
