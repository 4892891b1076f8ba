"use client";

import { useQueryState } from "nuqs";
import type { ComponentProps, ReactNode } from "react";
import { Tabs } from "./tabs";

/** Tabs whose selection is the URL's `tab`. */
export function UrlTabs(props: Pick<ComponentProps<typeof Tabs>, "label" | "tabs">): ReactNode {
  const [tab, setTab] = useQueryState("tab", { defaultValue: "" });
  return <Tabs {...props} value={tab} onChange={setTab} />;
}
