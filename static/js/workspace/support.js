// A plain script, so that it still runs in a browser that the modules are too new for.
document
  .getElementById("unsupported")
  ?.toggleAttribute(
    "hidden",
    "Highlight" in window &&
      "groupBy" in Map &&
      "Segmenter" in Intl &&
      CSS.supports("color", "light-dark(white, black)"),
  );
