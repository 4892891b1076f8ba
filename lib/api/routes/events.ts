import { z } from "zod";
import { jsonText, type Route, route } from "@/lib/api/route";
import { eventTypeView, listEventTypes } from "@/lib/events/event-types";
import { journalPage } from "@/lib/events/journal";
import { awaitJournal, waitingJournalQuery } from "@/lib/events/journal-wait";
import { publishEvents, publishVerdicts } from "@/lib/events/publish";
import { newEvent, newVerdict, published } from "@/lib/events/schemas";
import { pageOf, pageQuery } from "@/lib/platform/paging";

export const eventRoutes: Route[] = [
  route({
    method: "POST",
    path: "/events",
    name: "publishEvents",
    summary: "Publish one event or up to 1,000, all or nothing",
    body: z.union([newEvent, z.array(newEvent)]),
    reply: published,
    status: 202,
    handle: ({ service, caller, body }) => publishEvents(service, caller, body),
  }),
  route({
    method: "POST",
    path: "/verdicts",
    name: "publishVerdicts",
    summary: "Publish an engine's verdicts as their detection and punishment events",
    body: z.union([newVerdict, z.array(newVerdict)]),
    reply: published,
    status: 202,
    handle: ({ service, caller, body }) => publishVerdicts(service, caller, body),
  }),
  route({
    method: "GET",
    path: "/journal",
    name: "readJournal",
    summary: "Follow your groups' events, oldest first",
    query: waitingJournalQuery,
    reply: journalPage,
    handle: async ({ service, caller, query, signal }) => jsonText(await awaitJournal(service, caller, query, signal)),
  }),
  route({
    method: "GET",
    path: "/event-types",
    name: "listEventTypes",
    summary: "List the event types, each with a sample",
    query: pageQuery,
    reply: pageOf(eventTypeView),
    handle: ({ caller, query }) => listEventTypes(caller, query),
  }),
];
