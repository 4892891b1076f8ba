export interface Envelope {
  id: string;
  type: string;
  createdAt: Date;
  groupId: number | null;
  /** JSON text, inserted untouched. */
  data: string;
}

/** Bodies are not stored. Every attempt rebuilds one here, so a change to this output changes replays too. */
export function serializeEnvelope({ id, type, createdAt, groupId, data }: Envelope): string {
  const group = groupId === null ? "" : `"group_id":${groupId},`;
  return `{"id":"${id}","type":"${type}","created_at":"${createdAt.toISOString()}",${group}"data":${data}}`;
}
