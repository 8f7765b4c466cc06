// Streamlit sends a typed date only once its field is left, so Enter leaves it.
if (!window.absqEntersDates) {
  window.absqEntersDates = true;
  document.addEventListener("keyup", (event) => {
    if (event.key === "Enter" && event.target.closest('[data-testid="stDateInputField"]')) {
      event.target.blur();
    }
  });
}
