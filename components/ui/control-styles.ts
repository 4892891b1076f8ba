/** Text is 16 px on phones, because iOS zooms in on any smaller control. */
export const CONTROL_STYLES =
  "w-full min-w-0 rounded-lg border border-control bg-surface px-3 text-base text-ink shadow-card placeholder:text-muted focus-visible:-outline-offset-1 disabled:cursor-not-allowed disabled:bg-sunken disabled:text-muted aria-invalid:border-danger aria-invalid:outline-danger sm:text-sm";
