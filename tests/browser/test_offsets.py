from hypothesis import given
from hypothesis import strategies as st

CONVERT = """async ([text, start, end]) => {
  const { Offsets } = await import("/static/js/workspace/offsets.js");
  const offsets = new Offsets(text);
  return [offsets.slice([start, end]), offsets.points[offsets.units[start]], offsets.points[offsets.units[end]]];
}"""


def test_the_browser_and_python_slice_any_text_alike(page_of):
    page = page_of()
    page.goto("/login/")

    @given(st.text("ab é\n😀👩\u200d渡𠮷"), st.data())
    def check(text, data):
        start, end = sorted(data.draw(st.integers(0, len(text))) for _ in range(2))
        assert page.evaluate(CONVERT, [text, start, end]) == [text[start:end], start, end]

    check()
