export type Tone = "neutral" | "info" | "success" | "warning" | "danger";

export const TONE_TEXT: Record<Tone, string> = {
  neutral: "text-muted",
  info: "text-accent",
  success: "text-success",
  warning: "text-warning",
  danger: "text-danger",
};

export const TONE_FILL: Record<Tone, string> = {
  neutral: "border-line-strong/60 bg-hover",
  info: "border-accent/20 bg-accent-soft",
  success: "border-success/20 bg-success-soft",
  warning: "border-warning/20 bg-warning-soft",
  danger: "border-danger/20 bg-danger-soft",
};
