import type { en } from "../en";
import auth from "./auth.json";
import chat from "./chat.json";
import common from "./common.json";
import deliveries from "./deliveries.json";
import endpoints from "./endpoints.json";
import events from "./events.json";
import eventTypes from "./eventTypes.json";
import forgotPassword from "./forgotPassword.json";
import groups from "./groups.json";
import nav from "./nav.json";
import overview from "./overview.json";
import receivers from "./receivers.json";
import settings from "./settings.json";
import telegram from "./telegram.json";

// Typed as the English catalogue, so a missing translation fails the type check.
export const ms: typeof en = {
  auth,
  chat,
  common,
  deliveries,
  endpoints,
  eventTypes,
  events,
  forgotPassword,
  groups,
  nav,
  overview,
  receivers,
  settings,
  telegram,
};
