/** Reads a journal to its end, and gives the events with the cursor that follows them. */
export async function readJournal(api, { cursor = "", limit = 1000 } = {}) {
  const events = [];
  for (let next = cursor; ; ) {
    const page = await api.get(`/journal?limit=${limit}&cursor=${next}`);
    next = page.next_cursor;
    if (page.data.length === 0) return { events, cursor: next };
    events.push(...page.data);
  }
}

/** Gives a function for the events that have been stored since this call. */
export async function watchJournal(api) {
  const { cursor } = await readJournal(api);
  return async () => (await readJournal(api, { cursor })).events;
}
