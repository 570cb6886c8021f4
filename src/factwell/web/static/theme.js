// Not a module, so that it runs before the first paint.
{
  const root = document.documentElement;
  const saved = localStorage.getItem("theme");
  if (saved) root.dataset.theme = saved;

  addEventListener("click", (event) => {
    if (!event.target.closest("#theme")) return;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
    // Choosing the system's own theme means following it again.
    if (root.dataset.theme === system) localStorage.removeItem("theme");
    else localStorage.setItem("theme", root.dataset.theme);
  });
}
