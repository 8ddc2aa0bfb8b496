"""CPU time of each export after recognition, for generated pages of 4 and of 32 diagrams."""

import time

import inklogic
from tests.support import drawing, schematics

for name, draw in (("flowchart", drawing.draw_flow_chart), ("circuit", schematics.circuit)):
    domain = inklogic.load_domain(name)
    for count in (4, 32):
        page = schematics.Schematic()
        for index in range(count):
            draw(drawing=page, x=index % 8 * 750, y=index // 8 * 850)
        diagram, times = inklogic.recognize(page.strokes, domain), []
        for format_name in inklogic.export_formats(domain):
            inklogic.export(diagram, format_name)  # imports the writer
            start = time.process_time()
            inklogic.export(diagram, format_name)
            times.append(f"{format_name} {1000 * (time.process_time() - start):.0f}")
        print(f"{name}, {len(page.strokes)} strokes, ms: {', '.join(times)}")
