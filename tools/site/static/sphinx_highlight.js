// Replaces Sphinx's file, whose highlighter inserts elements into pictures, formulas and editors.
// js/search.js highlights instead.
window.SPHINX_HIGHLIGHT_ENABLED = false;
