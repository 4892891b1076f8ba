import type { ReactNode } from "react";
import { pageTitle } from "@/app/_server/page-title";
import { DeliveryLog } from "@/components/deliveries/delivery-log";

export const generateMetadata = pageTitle("deliveries.title");

/** The log is in the layout, so that it keeps its rows and its place while a delivery's address comes and goes. */
export default function DeliveriesLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <>
      <DeliveryLog />
      {children}
    </>
  );
}
