"use client";

import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";

function shouldRetry(failures: number, error: Error): boolean {
  const refused = "status" in error && typeof error.status === "number" && error.status < 500;
  return !refused && failures < 1;
}

function createQueryClient(): QueryClient {
  return new QueryClient({
    defaultOptions: {
      // By default an offline browser pauses requests, which would look like loading for ever.
      queries: { networkMode: "always", refetchOnReconnect: true, retry: shouldRetry },
      mutations: { networkMode: "always" },
    },
  });
}

export function QueryProvider({ children }: { children: ReactNode }): ReactNode {
  const [client] = useState(createQueryClient);
  return <QueryClientProvider client={client}>{children}</QueryClientProvider>;
}
