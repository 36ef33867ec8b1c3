// Starts Swagger UI from a file, since the Content-Security-Policy allows no inline script.

const reference = /** @type {HTMLElement} */ (document.querySelector("#reference"));

document.documentElement.classList.toggle("dark-mode", matchMedia("(prefers-color-scheme: dark)").matches);

/** @type {any} */ (window).SwaggerUIBundle({
  domNode: reference,
  url: reference.dataset.schema,
  deepLinking: true,
  defaultModelsExpandDepth: 0,
  validatorUrl: null,
  // Without a token, "Try it out" uses the reader's login.
  requestInterceptor: (/** @type {{headers: object}} */ request) => ({
    ...request,
    headers: { ...request.headers, "X-CSRFToken": reference.dataset.csrf },
  }),
});
