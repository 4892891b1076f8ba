import { cookies, headers } from "next/headers";
import { getRequestConfig } from "next-intl/server";
import { en } from "@/messages/en";
import { ms } from "@/messages/ms";
import { chooseLocale, LOCALE_COOKIE, type Locale } from "./locales";

declare module "next-intl" {
  interface AppConfig {
    Locale: Locale;
    Messages: typeof en;
  }
}

const CATALOGUES: Record<Locale, typeof en> = { en, ms };

export default getRequestConfig(async () => {
  const locale = chooseLocale((await cookies()).get(LOCALE_COOKIE)?.value, (await headers()).get("accept-language"));
  // The server can't know the viewer's zone; `Time` applies it in the browser.
  return { locale, messages: CATALOGUES[locale], timeZone: "UTC" };
});
