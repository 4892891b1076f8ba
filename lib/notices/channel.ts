import type { User } from "@/lib/platform/generated/client";
import type { Service } from "@/lib/platform/service";

/** Plain text in its reader's language. It holds what users typed, so a channel with markup must escape it. */
export interface Message {
  /** The same on every try. */
  id: string;
  subject: string;
  paragraphs: string[];
  link: string;
}

/** A way to reach an account. To add one, list it in lib/upkeep/chores.ts. */
export interface Channel {
  /** Stored with its waiting messages. */
  name: string;
  /** Whether this installation has it set up. Notices written while it isn't are never sent through it. */
  isOn(service: Service): boolean;
  /** Throws to have the message tried again later, and does nothing for an account that it can't reach. */
  send(service: Service, recipient: User, message: Message): Promise<void>;
}
