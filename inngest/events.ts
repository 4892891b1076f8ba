// All that Inngest is ever told: numbers that name endpoints, times and counts.
import type { Appointment } from "@/lib/delivery/shift";

export const DELIVERIES_DUE = "telm/deliveries.due";
export const UPKEEP_DUE = "telm/upkeep.due";

export interface DeliveriesDue {
  /** The endpoint's serial number. */
  endpoint: number;
  /** What an earlier run handed over. Without it, the run starts at once. */
  appointments?: Appointment[];
}

export interface RunRequest {
  name: string;
  data: DeliveriesDue | Record<string, never>;
  /** Inngest holds the run until this time. */
  ts?: number;
}
