import type { LucideIcon } from "lucide-react";
import type { ComponentProps, MouseEvent, ReactNode } from "react";

const LOOKS = {
  plain: "border border-line-strong bg-panel hover:bg-sunken",
  primary: "bg-accent text-on-accent hover:opacity-90",
  danger: "bg-critical text-on-accent hover:opacity-90",
  quiet: "text-muted hover:bg-sunken hover:text-ink",
};

export type Look = keyof typeof LOOKS;

/** Also for a link that should look like a button. */
export function buttonClass(look: Look = "plain"): string {
  return `inline-flex h-8 shrink-0 items-center gap-1.5 rounded-md px-2.5 font-medium whitespace-nowrap disabled:opacity-50 ${LOOKS[look]}`;
}

export interface ButtonProps extends ComponentProps<"button"> {
  look?: Look;
  icon?: LucideIcon;
}

/** Whether this is the second click of a double click, which may land on whatever the first one brought up. */
export const isRepeat = (event: MouseEvent): boolean => event.detail > 1;

export function Button({
  look,
  icon: Icon,
  className = "",
  onClick,
  children,
  ...props
}: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={`${buttonClass(look)} ${className}`}
      onClick={(event) => (isRepeat(event) ? event.preventDefault() : onClick?.(event))}
      {...props}
    >
      {Icon && <Icon aria-hidden className="size-4" />}
      {children}
    </button>
  );
}
