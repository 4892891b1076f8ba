import { clsx } from "clsx";

const VARIANTS = {
  primary: "border-transparent bg-accent-solid text-on-solid shadow-card hover:brightness-90",
  secondary: "border-line-strong bg-surface text-ink shadow-card hover:bg-hover",
  ghost: "border-transparent text-muted hover:bg-hover hover:text-ink",
  danger: "border-transparent bg-danger-solid text-on-solid shadow-card hover:brightness-90",
  "danger-outline": "border-line-strong bg-surface text-danger shadow-card hover:bg-danger-soft",
};

const SIZES = {
  sm: "min-h-8 gap-1.5 px-2.5 text-code",
  md: "min-h-9 gap-2 px-3.5 text-sm pointer-coarse:min-h-10",
  icon: "size-8 pointer-coarse:size-10",
};

export interface ButtonLook {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
  className?: string;
}

export function buttonStyles({ variant = "secondary", size = "md", className }: ButtonLook = {}): string {
  return clsx(
    "inline-flex max-w-full shrink-0 items-center justify-center rounded-lg border font-sans font-medium transition-[background-color,filter] [&_svg]:size-4 [&_svg]:shrink-0",
    "disabled:cursor-not-allowed disabled:opacity-55 aria-disabled:cursor-not-allowed aria-disabled:opacity-55",
    VARIANTS[variant],
    SIZES[size],
    className,
  );
}
