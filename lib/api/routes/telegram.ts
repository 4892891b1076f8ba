import { type Route, route } from "@/lib/api/route";
import { pageOf, pageQuery } from "@/lib/platform/paging";
import { connectBot, getTelegram, telegramView } from "@/lib/telegram/bot";
import { chatView, listChats } from "@/lib/telegram/chat-list";
import { startedLink, startLinking, unlinkTelegram } from "@/lib/telegram/linking";

export const telegramRoutes: Route[] = [
  route({
    method: "GET",
    path: "/telegram",
    name: "getTelegram",
    summary: "Get the bot's state, and your linked Telegram account",
    reply: telegramView,
    handle: ({ service, caller }) => getTelegram(service, caller),
  }),
  route({
    method: "POST",
    path: "/telegram/connect",
    name: "connectBot",
    summary: "Poll again after a problem or, in push mode, set the bot's webhook (operator)",
    reply: telegramView,
    handle: ({ service, caller }) => connectBot(service, caller),
  }),
  route({
    method: "GET",
    path: "/telegram/chats",
    name: "listTelegramChats",
    summary: "List your groups and channels that the bot knows",
    query: pageQuery,
    reply: pageOf(chatView),
    handle: ({ service, caller, query }) => listChats(service, caller, query),
  }),
  route({
    method: "POST",
    path: "/telegram/link",
    name: "startTelegramLink",
    summary: "Get a one-time link that links your Telegram account",
    reply: startedLink,
    status: 201,
    handle: ({ service, caller }) => startLinking(service, caller),
  }),
  route({
    method: "DELETE",
    path: "/telegram/link",
    name: "unlinkTelegram",
    summary: "Unlink your Telegram account, and lose the groups that came with it",
    handle: ({ service, caller }) => unlinkTelegram(service, caller),
  }),
];
