export const NAVIGATION = [
  { href: "/", label: "Fleet" },
  { href: "/changes", label: "Changes" },

  { href: "/snapshots", label: "Snapshots" },
  { href: "/sources", label: "Sources" },

  { href: "/catalogue", label: "Catalogue" },
  { href: "/plan", label: "Plan" },
  { href: "/preflight", label: "Preflight" },
  { href: "/workbench", label: "Workbench" },

  { href: "/docs", label: "Docs" },
];
