// Sphinx marks these as headings, and gives them no level.
document.querySelectorAll("p[role=heading]").forEach((caption) => (caption.ariaLevel = 2));
