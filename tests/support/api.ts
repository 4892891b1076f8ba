/** A client of the REST API. `call` gives any reply; the others give the JSON of a success, and throw otherwise. */
export function apiClient(url, key) {
  /** A string or a buffer is sent as it is. */
  async function call(method, path, body = undefined) {
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) },
      body: typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = /[/+]json\b/.test(response.headers.get("content-type") ?? "");
    return { status: response.status, headers: response.headers, text, json: isJson ? JSON.parse(text) : undefined };
  }

  const succeed =
    (method) =>
    async (path, body = undefined) => {
      const { status, text, json } = await call(method, path, body);
      if (status >= 300) throw new Error(`${method} ${path} answered ${status}: ${text}`);
      return json;
    };

  return {
    key,
    call,
    get: succeed("GET"),
    post: succeed("POST"),
    put: succeed("PUT"),
    patch: succeed("PATCH"),
    delete: succeed("DELETE"),
  };
}
