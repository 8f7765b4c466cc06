// Streamlit sends a typed date only once the focus has moved from its field to another element.
if (!window.absqEntersDates) {
  window.absqEntersDates = true;
  document.addEventListener("keyup", (event) => {
    if (event.key === "Enter" && event.target.matches('.stDateInput [role="spinbutton"]')) {
      const label = event.target.closest(".stDateInput").querySelector("label");
      label.tabIndex = -1;
      label.focus();
    }
  });
}
