from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from tools.site import slides


def test_render_page_starts_slide_at_heading_and_includes_png_and_stream_outputs():
    plot = new_output("display_data", {"image/png": "AAAA", "text/plain": "<Figure>"})
    code_cell = new_code_cell("plt.plot(x)", outputs=[plot, new_output("stream", text="<b>")])
    code_cell.program = None
    cells = [new_markdown_cell("# Talk"), new_markdown_cell("## Added"), code_cell]
    document = BeautifulSoup(slides.render_page(cells, parts={}), "html.parser")
    title_slide, added_slide = document.select(".slide")
    assert not title_slide.img
    assert added_slide.img["src"].endswith("AAAA")
    assert added_slide.pre.text == "<b>"
