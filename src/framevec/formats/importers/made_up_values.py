"""Values that stand in for the open built-in types, of which a bot's files list none."""

MADE_UP_VALUES = {
    "first name": """
        Anna; james; Maria; wei; Omar; priya; Lucas; fatima; Noah; yuki; Elena; kwame; Sofia; ivan;
        Grace; diego; Aisha; tom; Ingrid; raj; Mary Jane; jean-luc; Hannah; mateo; Chloe; ben
    """,
    "last name": """
        Smith; garcia; Chen; patel; Müller; okafor; Rossi; kim; Johnson; silva; Nguyen; cohen;
        O'Brien; tanaka; Novak; hassan; van der Berg; brown; Larsen; dubois; Lopez; wright
    """,
    "person": """
        Anna Novak; james okafor; Maria Silva; wei chen; Omar Hassan; priya patel; Lucas Dubois;
        Grace Kim; diego lopez; Ingrid Larsen; tom wright; Yuki Tanaka; elena rossi; Ben O'Brien;
        Kwame; sofia; Noah; aisha; Mary Jane Brown; jean-luc martin; Cohen; ivan petrov; Chloe
    """,
    "city": """
        Boston; chicago; New York; los angeles; Seattle; denver; San Francisco; austin; London;
        paris; Berlin; madrid; Rome; tokyo; Mumbai; sydney; Toronto; cairo; São Paulo; nairobi;
        Salt Lake City; st. louis; Manchester; mexico city; Hong Kong; oslo; Miami; portland
    """,
    "region": """
        California; texas; Ohio; new york; Florida; north carolina; Oregon; utah; New Mexico;
        georgia; Ontario; british columbia; Bavaria; tuscany; Yorkshire; kerala; Queensland; maine
    """,
    "country": """
        France; japan; Brazil; canada; India; germany; Kenya; mexico; the United States; the UK;
        Spain; new zealand; South Africa; italy; China; egypt; Australia; south korea; Peru; norway
    """,
    "address": """
        12 Main Street; 450 oak avenue; 7 Station Road; 1800 pine st; 33 Lakeview Drive; elm street;
        9 High Street; 205 west 5th avenue; Maple Lane; 64 church road; 3100 Sunset Blvd; park place
    """,
    "company": """
        Acme; northwind; Blue River Bank; city motors; Green Leaf Cafe; summit air; Corner Books;
        pacific foods; Atlas Insurance; the daily grind; Orion Labs; luigi's; Metro Energy; brightco
    """,
    "color": """
        red; blue; green; yellow; black; white; orange; purple; pink; brown; grey; light blue;
        dark green; warm white; turquoise; gold; navy; bright red
    """,
    "language": """
        English; spanish; French; german; Chinese; japanese; Arabic; hindi; Portuguese; italian;
        Russian; korean; Dutch; swahili; Turkish; polish
    """,
    "food": """
        pizza; sushi; pasta; chicken soup; a burger; apples; fried rice; tacos; salmon; bread;
        chocolate cake; ice cream; coffee; orange juice; green tea; lentil curry; eggs; salad
    """,
    "genre": """
        jazz; rock; pop; classical; hip hop; country; blues; reggae; heavy metal; folk; techno;
        comedy; drama; horror; science fiction; romance; thriller; documentary
    """,
    "room": """
        kitchen; living room; bedroom; bathroom; garage; office; hallway; basement; dining room;
        attic; guest room; nursery; porch; master bedroom
    """,
    "animal": """
        dog; cat; horse; elephant; lion; rabbit; polar bear; eagle; shark; cow; frog; giraffe;
        sea turtle; penguin; wolf; bee
    """,
    "sport": """
        football; tennis; basketball; baseball; golf; ice hockey; cricket; swimming; rugby; boxing;
        volleyball; cycling; table tennis; skiing
    """,
    "weekday": "Monday; tuesday; Wednesday; thursday; Friday; saturday; Sunday; monday; friday",
    "month": """
        January; february; March; april; May; june; July; august; September; october; November;
        december
    """,
    "four digits": """
        1234; 0815; 2019; 4471; 9032; 5560; 1987; 7308; 6124; 3895; four two one seven;
        nine oh three five; nineteen eighty four
    """,
    "code": """
        AB1234; 7G4K9; x93b2; 550123; QZ-4471; 00482917; k7; RT56YU; 12ab34; 90210; ZX900; a1b2c3;
        M4589210; 3HT-77; 84412; bq20491
    """,
    "phone": """
        555-0134; 202-555-0178; (415) 555-0199; 3125550142; +1 617 555 0110; 020 7946 0958;
        +44 7700 900123; 646.555.0187; 07700 900456; 808 555 0163
    """,
    "email": """
        anna@example.com; j.smith@example.org; wei88@example.net; info@shop.example;
        omar_h@mail.example; priya.patel@example.com; t-wright@example.org; hello@team.example
    """,
    "percentage": """
        5%; 10%; 25 %; 50%; 100%; 12.5%; 20 percent; 75 percent; ten percent; fifty percent;
        thirty five percent; 3 per cent
    """,
    "yes or no": "yes; no; yeah; nope; sure; no thanks; yes please; maybe; I don't know; okay",
    "query": """
        cheap running shoes; how to fix a flat tire; the tallest mountain; milk; dinosaurs;
        a birthday present for my sister; the history of rome; call the dentist; solar panels;
        why the sky is blue; pick up the kids; good books; I will be late; vegan recipes; taxes;
        water the plants; electric cars; things to do with children; the meeting has moved; bread
    """,
    "title": """
        Blue Horizon; the last train; Midnight Garden; echoes; Paper Moon Rising; wildfire;
        A Quiet Storm; golden hour; The Long Way Home; neon rivers; Starlight; winter song;
        House of Glass; running on empty streets; Aurora; the silver fox; Two Hearts;
        northern lights; Broken Compass; summer rain; Velvet; king of the hill; Falling Upward
    """,
}
"""By kind, with semicolons between the values."""
