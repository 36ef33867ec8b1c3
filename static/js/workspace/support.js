// A plain script, so that it still runs in a browser that the modules are too new for.
const hasFeatures = "Highlight" in window && "groupBy" in Map && CSS.supports("color", "light-dark(white, black)");
// Earlier versions accept an underline in a highlight and do not draw it, which no script can detect.
const lacksUnderlines = Number(navigator.userAgent.match(/Firefox\/(\d+)/)?.[1]) < 146;
document.getElementById("unsupported")?.toggleAttribute("hidden", hasFeatures && !lacksUnderlines);
