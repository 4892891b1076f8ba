import { Activity, BookOpen, LayoutDashboard, Send, Settings, Users, Webhook } from "lucide-react";

export const SECTIONS = [
  { name: "overview", href: "/", icon: LayoutDashboard },
  { name: "endpoints", href: "/endpoints", icon: Webhook },
  { name: "deliveries", href: "/deliveries", icon: Send },
  { name: "events", href: "/events", icon: Activity },
  { name: "groups", href: "/groups", icon: Users },
  { name: "settings", href: "/settings", icon: Settings },
  { name: "reference", href: "/reference", icon: BookOpen },
] as const;

export function isWithin(pathname: string, href: string): boolean {
  return pathname === href || pathname.startsWith(`${href}/`);
}
