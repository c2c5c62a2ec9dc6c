export const NAVIGATION = [
  { href: "/", label: "Fleet" },

  { href: "/snapshots", label: "Snapshots" },

  { href: "/docs", label: "Docs" },
];
