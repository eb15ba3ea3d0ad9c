// Uses the overview as a reader would, and leaves what it saw in the title.
{
  const column = (index) =>
    [...document.querySelectorAll(".overview tbody tr:not([hidden])")].map(
      (row) => row.cells[index].textContent,
    );
  const headers = document.querySelectorAll(".overview th button");
  const seen = { all: column(1) };
  headers[1].click();
  seen.byName = column(1);
  headers[1].click();
  seen.byNameAgain = column(1);
  headers[4].click();
  seen.errors = column(4).map(Number);
  document.getElementById("failures").click();
  seen.failures = column(1);
  const search = document.getElementById("search");
  search.value = "RACE";
  search.dispatchEvent(new Event("input"));
  seen.races = column(1);
  seen.cases = document.querySelectorAll(".case:not([hidden])").length;
  document.title = JSON.stringify(seen);
}
