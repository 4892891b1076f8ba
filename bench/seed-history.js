// Loads a past into a database by SQL, which is many times quicker than delivering it.

const EVENTS_AT_ONCE = 10_000;

/** Four types are common, two come once in a hundred events, and `user.kicked` once in 20,000. */
export const RARE_TYPE = "user.kicked";
/** Ends the text of one detection in every 50,000 events. */
export const RARE_TEXT = "Единорог 🦄 giveaway";
/** Members' ids count up from here, and a member's username is its first name in Latin letters, `_` and its number. */
export const FIRST_USER_ID = 5_000_000_000;

const NAMES = ["Aisha", "Иван", "Wei Ling", "Hafiz", "Ольга", "José", "Priya", "Tom 🚀"];
const USERNAMES = ["aisha", "ivan", "weiling", "hafiz", "olga", "jose", "priya", "tom"];
const WORDS = `buy cheap followers crypto signal profit daily join channel free bonus click link earn money from home
  limited offer wallet airdrop claim now admin support verify account winner prize invest double today private
  заработок быстро пиши личку работа деньги бесплатно ставки untung cepat pinjaman mudah hadiah percuma 💰 🔥 100%`.split(
  /\s+/,
);

/** A repeatable number below `limit` for row `n`. */
const pick = (salt, limit) => `(hashint8extended(n, ${salt}) & 2147483647) % ${limit}`;

const LOAD = `
  WITH drawn AS (
    SELECT n, $3::timestamptz + (n - $4::bigint) * $5::float8 * interval '1 ms' AS stored_at,
      CASE WHEN n % 20000 = 777 THEN $7::bigint
        ELSE ($6::bigint[])[1 + ${pick(1, "cardinality($6::bigint[])")}] END AS group_id,
      CASE WHEN n % 50000 = 123 THEN 'spam.detected' WHEN n % 20000 = 55 THEN '${RARE_TYPE}'
        WHEN roll < 40 THEN 'spam.detected' WHEN roll < 70 THEN 'user.joined' WHEN roll < 85 THEN 'user.banned'
        WHEN roll < 98 THEN 'user.left' WHEN roll < 99 THEN 'user.muted' ELSE 'message.suspicious' END AS type,
      ${pick(3, 200_000)} AS member
    FROM generate_series($1::bigint, $2::bigint) n, LATERAL (SELECT ${pick(2, 100)} AS roll) r
  ),
  stored AS (
    INSERT INTO events (position, nonce, created_at, stored_at, group_id, user_id, type, data)
    SELECT n, hashint8extended(n, 4) & 281474976710655, stored_at, stored_at, group_id, ${FIRST_USER_ID} + member, type,
      format('{"user":{"id":%s,"username":"%s_%s","first_name":"%s"}%s}',
        ${FIRST_USER_ID} + member, ($9::text[])[1 + member % 8], member, ($8::text[])[1 + member % 8],
        CASE WHEN type IN ('spam.detected', 'message.suspicious') THEN format(
          ',"message":{"id":%s,"text":"%s t.me/%s%s"},"decision":{"score":0.%s,"reason":"Advertising"}', n,
          (SELECT string_agg(($10::text[])[1 + ${pick("10 + w", WORDS.length)}], ' ') FROM generate_series(0, 4 + ${pick(5, 24)}) w),
          left(md5(n::text), 8), CASE WHEN n % 50000 = 123 THEN ' ${RARE_TEXT}' END, 70 + ${pick(6, 30)})
        WHEN type NOT IN ('user.joined', 'user.left') THEN ',"reason":"Spam"' END)
    FROM drawn
    RETURNING position, stored_at, group_id, type, octet_length(data) AS size
  ),
  routes AS MATERIALIZED (
    SELECT k.*, p.serial, p.url, p.status = 'enabled' AS enabled
    FROM (SELECT DISTINCT group_id, type FROM stored) k
    JOIN endpoints p ON k.type = ANY (p.events) AND (p.all_groups OR k.group_id = ANY (p.group_ids))
    JOIN users u ON u.id = p.owner_id
    WHERE u.role = 'operator' OR (k.group_id, u.id) IN (SELECT group_id, user_id FROM group_admins)
  ),
  routed AS MATERIALIZED (
    SELECT *, CASE WHEN luck < $11::float8 THEN 6 WHEN luck < 3 * $11::float8 THEN 2 ELSE 1 END AS attempt_count
    FROM (
      SELECT *, (hashint8extended(position, serial) & 1048575) / 1048576.0::float8 AS luck
      FROM stored JOIN routes USING (group_id, type) ORDER BY position, serial LIMIT $12
    ) d
  ),
  held AS (
    INSERT INTO waiting_deliveries (endpoint_serial, position, group_id, type, size, stage, due_at, queued_at)
    SELECT serial, position, group_id, type, size, 1, stored_at, stored_at FROM routed WHERE NOT enabled
  ),
  finished AS (
    INSERT INTO finished_deliveries (endpoint_serial, position, group_id, type, status, attempt_count, finished_at)
    SELECT serial, position, group_id, type, CASE WHEN attempt_count = 6 THEN 'failed' ELSE 'succeeded' END, attempt_count,
      least(now(), stored_at + (attempt_count - 1) * interval '1 minute' + interval '200 ms')
    FROM routed WHERE enabled
  ),
  logged AS (
    INSERT INTO attempts (
      endpoint_serial, position, number, engine, started_at, duration_ms, status_code, error, url, address,
      request_record, response_headers, response_body
    )
    SELECT serial, position, number, 'timer', least(now(), stored_at + (number - 1) * interval '1 minute' + interval '4 ms'),
      10 + luck * 150, CASE WHEN ok THEN 200 ELSE 500 END, CASE WHEN NOT ok THEN 'server_error' END, url, '127.0.0.1',
      extract(epoch FROM stored_at)::bigint || ';v1=${"0".repeat(64)};;v1,${"A".repeat(43)}=',
      '{"content-type":"text/plain"}', CASE WHEN ok THEN 'ok' ELSE 'Internal Server Error' END
    FROM routed, generate_series(1, attempt_count) number, LATERAL (SELECT number = attempt_count AND number < 6 AS ok) o
    WHERE enabled
  ),
  counted AS (UPDATE installation SET journal_position = $2::bigint)
  SELECT count(*)::int AS deliveries FROM routed`;

/**
 * Adds events, and `deliveries` deliveries of them to the endpoints that exist and want them: finished, with attempts,
 * or held if the endpoint is off. Nothing else may publish meanwhile.
 *
 * The events are spread evenly over `groupIds`, and one in 20,000 goes to `rareGroupId`. Their times run up to now, from
 * `days` ago or from the newest stored event. `fanOut` is how many endpoints get each one, which sets their spacing.
 * `query(text, values)` gives `{rows}`, as those of pg and PGlite do.
 */
export async function seedHistory(
  query,
  { deliveries, groupIds, rareGroupId = groupIds[0], fanOut = 1, days = 29, failedShare = 0.01 },
) {
  const { rows } = await query(
    `SELECT journal_position::float8 AS head,
       greatest(now() - $1::float8 * interval '1 day', (SELECT stored_at FROM events ORDER BY position DESC LIMIT 1)) AS start
     FROM installation`,
    [days],
  );
  const [{ head, start }] = rows;
  const planned = Math.ceil(deliveries / fanOut);
  const spacingMs = (Date.now() - start.getTime()) / planned;
  await query("INSERT INTO groups (id) SELECT unnest($1::bigint[]) ON CONFLICT DO NOTHING", [
    [...groupIds, rareGroupId],
  ]);

  let loaded = 0;
  for (let done = 0; done < planned; ) {
    const count = Math.min(planned - done, Math.ceil(EVENTS_AT_ONCE / fanOut));
    const span = [head + done + 1, head + done + count, start, head, spacingMs];
    const content = [groupIds, rareGroupId, NAMES, USERNAMES, WORDS, failedShare];
    loaded += (await query(LOAD, [...span, ...content, deliveries - loaded])).rows[0].deliveries;
    done += count;
  }
  await query("VACUUM ANALYZE", []);
  return { events: planned, deliveries: loaded };
}
