// A cell or a point of a figure tells its numbers on hover or tap. Its own title would come late,
// and never on a touch screen.
{
  const tip = document.body.appendChild(document.createElement("output"));
  Object.assign(tip, { id: "tip", hidden: true });
  for (const title of document.querySelectorAll(".tip title")) {
    title.parentElement.dataset.tip = title.textContent;
    title.remove();
  }
  const show = ({ target, clientX, clientY }) => {
    tip.textContent = target.dataset?.tip ?? "";
    tip.hidden = !tip.textContent;
    tip.style.left = 0;
    const room = document.documentElement.clientWidth - tip.offsetWidth;
    tip.style.left = `${Math.max(0, Math.min(clientX - tip.offsetWidth / 2, room))}px`;
    tip.style.top = `${Math.max(0, clientY - tip.offsetHeight - 14)}px`;
  };
  document.addEventListener("mouseover", show);
  document.addEventListener("click", show);
  document.addEventListener("scroll", () => (tip.hidden = true));
}
