import { createApi } from "@/lib/api/app";
import { perService } from "@/lib/platform/service";
import { getService } from "./service";

const api = perService("api", createApi);

/** Under `npm start` these requests are answered before they reach Next.js. */
export async function handleApi(request: Request): Promise<Response> {
  return api(await getService()).fetch(request);
}
