"""The wording of the sample documents. Where a pair is given, it is revision A and revision B."""

PUMP_SPECIFICATION = """
<h1>Booster pump specification</h1>
<h2>1 Scope</h2>
<p>This document covers the two duty pumps and the standby pump of the Alder Lane booster station,
which lifts treated water from the low-level main to the Hill Top reservoir.</p>
<p>In this document "shall" indicates a requirement and "should" a recommendation.</p>
<h2>2 Hydraulic duty</h2>
<p><b>PMP-01</b> Each pump shall deliver {flow} L/s at a head of 58 m.</p>
<p><b>PMP-02</b> The casing shall withstand 16 bar. It shall be tested at that pressure for
30 minutes before painting.</p>
<p><b>PMP-03</b> The efficiency at the duty point shall not be less than 78 %.</p>
<h2>3 Protection</h2>
<p><b>PMP-04</b> The standby pump shall reach full flow within {start} s of the failure of a duty
pump.</p>
<p><b>PMP-05</b> The motor shall stop on:</p>
<p class="item">(a) loss of suction pressure;</p>
<p class="item">(b) a winding temperature above 130 °C.</p>
<p>For example, a closed suction valve should be seen as loss of suction pressure.</p>
<h2 class="new-page">4 Materials and delivery</h2>
<table>
<tr><th>ID</th><th>Requirement</th><th>Check</th></tr>
<tr><td>PMP-06</td><td>The impeller {impeller} be made of duplex stainless steel.</td>
<td>Certificate</td></tr>
<tr><td>PMP-07</td><td>Fit each pump with a cartridge seal that can be changed without moving the
motor.</td><td>Inspection</td></tr>
<tr><td>PMP-08</td><td>The supplier shall deliver the pumps within TBD weeks of the order.</td>
<td>Review</td></tr>
{extra_row}
</table>
<h2>5 Revision history</h2>
<p>{history}</p>
"""
PUMP_VALUES = {
    "flow": ("42", "45"),
    "start": ("90", "45"),
    "impeller": ("should", "shall"),
    "extra_row": (
        "",
        "<tr><td>PMP-09</td><td>Spare parts shall be available for 15 years.</td>"
        "<td>Statement</td></tr>",
    ),
    "history": ("First issue.", "The flow was raised, and the standby pump must now start sooner."),
}

CONTROL_SECTIONS = {
    "Operation": [
        "The controller shall hold the delivery pressure at 5.5 bar ± 0.2 bar.",
        "The controller shall alternate the duty pumps every 24 hours.",
        "An operator may override the pressure set point from the local panel.",
    ],
    "Alarms": [
        "Each alarm shall reach the control room within 10 s.",
        "The panel should sound a horn until the alarm is acknowledged.",
    ],
}
DROPPED_IN_B = "The panel should sound a horn"
CONTROL_NOTE = "Note: the control room may be unstaffed at night."
INTERFACES = [
    ("ID", "Requirement", "Priority"),
    ("IF-1", "The telemetry link uses Modbus TCP.", "Mandatory"),
    ("IF-2", "The panel has a service port behind a locked door.", "Optional"),
]

SITE_CONDITIONS = """
<h1>Site conditions</h1>
<p>The station stands beside a residential street, on ground that floods in winter.</p>
<p>The equipment shall operate between 2 and 40 degrees Celsius.</p>
<p>Noise at the site boundary shall not exceed {noise} dB at night.</p>
<p>Electrical panels shall be mounted at least 600 mm above the floor.</p>
"""
SITE_VALUES = {"noise": ("45", "42")}

SCHEDULE = [
    ("Tag", "Duty", "Power", "Efficiency", "Remarks"),
    ("P-101", "Duty pump", 37, 0.805, "The motor shall be rated for inverter duty."),
    ("P-102", "Duty pump", 37, 0.805, None),
    ("P-103", "Standby pump", 37, 0.79, None),
]
HIDDEN_ROW = ("P-104", "Jockey pump", 4, 0.6, "A jockey pump shall be supplied.")

SLIDES = [
    (
        "Design review: Alder Lane",
        ["The pump hall has room for a fourth pump.", "The crane shall lift 2 t."],
        "The crane rail must clear the tallest motor.",
    ),
    ("Next steps", ["The layout drawing follows in March."], ""),
]

ALDER_DATASHEET = """
<h1>Alder 80 pump datasheet</h1>
<p>Supplier: Ashby Pumps</p>
<p>Issued: 3 May 2021</p>
<table>
<tr><th>Parameter</th><th>Value</th><th>Unit</th></tr>
<tr><td>Rated power</td><td>37</td><td>kW</td></tr>
<tr><td>Maximum pressure</td><td>16</td><td>bar</td></tr>
<tr><td>Mass</td><td>420</td><td>kg</td></tr>
</table>
"""
BIRCH_DATASHEET = [
    ("Supplier", "Brook Hydraulics"),
    ("Issued", "2022-11-14"),
    ("Rated power", "45 000 W"),
    ("Max. pressure", "25 bar"),
    ("Mass", "510 kg (1,124 lb)"),
]
CEDAR_DATASHEET = """# Cedar 65 pump datasheet

Supplier: Colne Engineering

Nominal power: 30 kW

Mass: TBD
"""

ASHBY_OFFER = """
<h1>Ashby Pumps: offer for the Alder Lane station</h1>
<h2>1 Pump data</h2>
<table>
<tr><th>Parameter</th><th>Value</th><th>Unit</th></tr>
<tr><td>Flow at a head of 58 m</td><td>170</td><td>m³/h</td></tr>
<tr><td>Casing pressure rating</td><td>2.5</td><td>MPa</td></tr>
<tr><td>Efficiency at the duty point</td><td>80.5</td><td>%</td></tr>
</table>
<h2>2 Description</h2>
<p>The impeller is made of duplex stainless steel. The standby pump reaches full flow 30 s after a
duty pump fails. The telemetry link uses Modbus TCP.</p>
<p>Noise at the site boundary is typically 40 dB at night.</p>
<p>We keep spare parts available for 20 years.</p>
<h2>3 Assumptions</h2>
<p>The crane is supplied by others.</p>
"""
BROOK_ANSWERS = [
    ("Id", "Response", "Remarks"),
    ("PMP-01", "Comply", "See the data below."),
    ("PMP-03", "Comply", "The efficiency at the duty point is 79 %."),
    ("PMP-06", "Not compliant", "The impeller is of bronze."),
    ("PMP-07", "Comply", "A split cartridge seal is fitted to each pump."),
    ("PMP-09", "Comply", "Spare parts are stocked for ten years."),
    ("CTL-02", "Comply", "The duty changes over at midnight."),
    ("IF-1", "Comply", "Modbus TCP is available as an option."),
]
BROOK_DATA = [("Parameter", "Value"), ("Flow at a head of 58 m", "42 L/s"), ("Mass", "510 kg")]
