import { handleApi } from "@/app/_server/api";

/** A step lasts at most five seconds and one attempt's timeout. */
export const maxDuration = 60;

export { handleApi as GET, handleApi as POST, handleApi as PUT };
