"""Ways in which people type a value of each type, to fill placeholders and to vary slots."""

_SAMPLES = {
    "en": {
        "number": """
            1; 2; 3; 4; 5; 6; 8; 10; 12; 15; 20; 25; 40; 75; 100; 250; 1,200; 3000; 2.5; one; two;
            three; four; five; six; seven; eight; nine; ten; twelve; fifteen; twenty; twenty five;
            thirty-two; fifty; a hundred; two hundred and fifty; a dozen; one thousand
        """,
        "ordinal": """
            first; second; third; fourth; fifth; sixth; seventh; eighth; ninth; tenth; twelfth;
            fifteenth; twentieth; twenty first; thirty-second; 1st; 2nd; 3rd; 4th; 5th; 7th; 10th;
            11th; 21st; 22nd; 43rd; 100th
        """,
        "money": """
            $5; $20; $100; $49.99; $1,250.50; $2k; 50$; €30; €12.50; £15; £200; ¥3000; 10 dollars;
            250 dollars; 75 euros; 40 pounds; 20 bucks; 500 USD; EUR 60; 99 cents; 5000 rupees;
            one dollar; five dollars; twenty euros; fifty bucks; a hundred dollars;
            two hundred and fifty dollars; three thousand pounds; ten dollars and fifty cents
        """,
        "date": """
            today; tomorrow; yesterday; the day after tomorrow; Monday; tuesday; Wednesday;
            thursday; Friday; saturday; Sunday; this Friday; this saturday; next Monday;
            next thursday; last Tuesday; Friday next week; March 3; march 3rd; June 21st; Jan 15;
            dec 24; October 9, 2026; july fourth; August twenty second; 5 May; 12th of April;
            the 2nd of November; the first of September; the 15th; the 23rd; Friday the 13th;
            Monday, February 8; 3/14; 11/25/2026; 2027-06-30; in three days; in 2 weeks;
            a week from today; two days ago; next week; this weekend; next month; Christmas Eve
        """,
        "time": """
            7am; 8 am; 6:30 am; 10 a.m.; 11:15 AM; 1pm; 3 pm; 5 PM; 7:30pm; 8:45 pm; 9 p.m.; 6:15;
            9:00; 10:30; 14:00; 18:45; noon; midnight; five pm; seven am; six thirty;
            eight fifteen am; nine forty five; 4 o'clock; ten o'clock; half past six;
            quarter past nine; quarter to eight; ten past 4; 7 in the morning;
            two in the afternoon; 8 in the evening; 11 at night
        """,
        "datetime": """
            tomorrow at 7am; tomorrow at noon; today at 5 pm; tonight at 8; tomorrow morning;
            this evening; tonight; Friday at 3pm; monday at 9:30; Saturday night; Sunday afternoon;
            next Tuesday at 10 am; next friday at half past six; 6pm tomorrow;
            8:15 am on Wednesday; noon on Thursday; seven tomorrow morning; March 3 at 2pm;
            June 21st at 18:30; the 15th at 11 am; 2027-06-30 14:00; in 20 minutes; in an hour;
            in two hours; yesterday at 4pm; last night; tomorrow; next Monday; Friday; July 4th;
            9 pm; 7:30 am
        """,
        "duration": """
            10 seconds; 30 secs; forty five seconds; 1 minute; 5 minutes; 15 min; 20 mins;
            90 minutes; two minutes; ten minutes; twenty five minutes; half an hour; an hour;
            1 hour; 2 hours; 3 hrs; 1.5 hours; four hours; an hour and a half;
            two and a half hours; 1 hour 30 minutes; 2h; one day; 3 days; five days; two nights;
            a week; 2 weeks; three weeks; a month; 6 months; one year
        """,
    },
    "es": {
        "number": """
            1; 2; 3; 5; 8; 12; 20; 45; 100; 250; 1.200; 2,5; uno; dos; tres; cuatro; cinco; seis;
            diez; quince; veinte; veinticinco; treinta y dos; cien; doscientos cincuenta; mil
        """,
        "ordinal": """
            primero; primera; segundo; segunda; tercero; tercera; cuarto; quinto; quinta; sexto;
            séptimo; octavo; noveno; décimo; vigésimo; 1º; 2ª; 3º; 5º; 10º
        """,
        "money": """
            5 €; 20 €; 12,50 €; $100; 10 euros; 250 euros; 1.200 euros; 50 dólares; 500 pesos;
            40 libras; 60 EUR; un euro; cinco euros; veinte dólares; cien pesos;
            doscientos cincuenta euros; mil pesos; diez euros con cincuenta céntimos
        """,
        "date": """
            hoy; mañana; ayer; pasado mañana; lunes; el martes; miércoles; el jueves; este viernes;
            el sábado; el domingo; el próximo lunes; el viernes que viene; el martes pasado;
            3 de marzo; el 21 de junio; quince de enero; el primero de mayo; 9 de octubre de 2026;
            25/11/2026; 2027-06-30; en tres días; hace dos días; la próxima semana;
            este fin de semana
        """,
        "time": """
            7:30; 9:00; 14:00; 18:45; 8 am; 5 pm; la una; las dos; las 3; las 10:30;
            las seis y media; las nueve y cuarto; las ocho menos cuarto; las 7 de la mañana;
            las cuatro de la tarde; las 11 de la noche; las cinco en punto; mediodía; medianoche
        """,
        "datetime": """
            mañana a las 7; hoy a las 17:00; mañana a mediodía; esta noche; esta tarde;
            mañana por la mañana; el viernes a las 3 de la tarde; el lunes a las 9:30;
            el sábado por la noche; el próximo martes a las diez; el 3 de marzo a las 14:00;
            en 20 minutos; dentro de una hora; mañana; el jueves; las 18:30
        """,
        "duration": """
            10 segundos; treinta segundos; un minuto; 5 minutos; 15 min; veinte minutos;
            media hora; una hora; 2 horas; una hora y media; cuatro horas; un día; 3 días;
            dos noches; una semana; 2 semanas; un mes; 6 meses; un año
        """,
    },
    "de": {
        "number": """
            1; 2; 3; 5; 8; 12; 20; 45; 100; 250; 1.200; 2,5; eins; zwei; drei; vier; fünf; sechs;
            zehn; fünfzehn; zwanzig; fünfundzwanzig; zweiunddreißig; hundert; zweihundertfünfzig;
            tausend
        """,
        "ordinal": """
            erste; ersten; zweite; zweiter; dritte; dritten; vierte; fünfte; sechsten; siebte;
            achte; neunte; zehnte; zwölfte; zwanzigste; einundzwanzigsten; 1.; 2.; 3.; 10.
        """,
        "money": """
            5 €; 20 €; 12,50 €; $100; 10 Euro; 250 Euro; 1.200 Euro; 50 Dollar; 80 Franken;
            40 Pfund; 60 EUR; ein Euro; fünf Euro; zwanzig Dollar; hundert Euro;
            zweihundertfünfzig Euro; tausend Franken; zehn Euro und fünfzig Cent
        """,
        "date": """
            heute; morgen; gestern; übermorgen; Montag; Dienstag; mittwoch; Donnerstag;
            diesen Freitag; Samstag; Sonntag; nächsten Montag; kommenden Freitag; letzten Dienstag;
            3. März; 21. Juni; fünfzehnten Januar; ersten Mai; 9. Oktober 2026; 24.12.; 25.11.2026;
            2027-06-30; in drei Tagen; vor zwei Tagen; nächste Woche; dieses Wochenende
        """,
        "time": """
            7:30; 9:00; 14:00; 18:45; 8 Uhr; 15 Uhr; 10:30 Uhr; 19.30 Uhr; sechs Uhr;
            acht Uhr dreißig; halb sieben; viertel nach neun; viertel vor acht; zehn nach vier;
            7 Uhr morgens; vier Uhr nachmittags; 8 Uhr abends; Mittag; Mitternacht
        """,
        "datetime": """
            morgen um 7 Uhr; heute um 17:00; morgen Mittag; heute Abend; heute Nachmittag;
            morgen früh; Freitag um 15 Uhr; Montag um 9:30; Samstag Abend;
            nächsten Dienstag um zehn; 3. März um 14 Uhr; in 20 Minuten; in einer Stunde; morgen;
            Donnerstag; 18:30 Uhr
        """,
        "duration": """
            10 Sekunden; dreißig Sekunden; eine Minute; 5 Minuten; 15 Min; zwanzig Minuten;
            eine halbe Stunde; eine Stunde; 2 Stunden; anderthalb Stunden; vier Stunden; einen Tag;
            3 Tage; zwei Nächte; eine Woche; 2 Wochen; einen Monat; 6 Monate; ein Jahr
        """,
    },
    "fr": {
        "number": """
            1; 2; 3; 5; 8; 12; 20; 45; 100; 250; 1 200; 2,5; un; deux; trois; quatre; cinq; six;
            dix; quinze; vingt; vingt-cinq; soixante-dix; quatre-vingts; cent; deux cent cinquante;
            mille
        """,
        "ordinal": """
            premier; première; deuxième; second; troisième; quatrième; cinquième; sixième;
            septième; huitième; neuvième; dixième; vingtième; vingt et unième; 1er; 1ère; 2e; 3ème;
            5e; 10ème
        """,
        "money": """
            5 €; 20 €; 12,50 €; 100 $; 10 euros; 250 euros; 1 200 euros; 50 dollars; 80 francs;
            40 livres; 60 EUR; un euro; cinq euros; vingt dollars; cent euros;
            deux cent cinquante euros; mille euros; dix euros et cinquante centimes
        """,
        "date": """
            aujourd'hui; demain; hier; après-demain; lundi; mardi; mercredi; jeudi; ce vendredi;
            samedi; dimanche; lundi prochain; vendredi prochain; mardi dernier; 3 mars; le 21 juin;
            quinze janvier; le 1er mai; 9 octobre 2026; 25/11/2026; 2027-06-30; dans trois jours;
            il y a deux jours; la semaine prochaine; ce week-end
        """,
        "time": """
            7h30; 9h; 14h; 18h45; 10:30; 20:00; 8 heures; 15 heures; six heures;
            huit heures trente; six heures et demie; neuf heures et quart;
            huit heures moins le quart; 7 heures du matin; quatre heures de l'après-midi;
            8h du soir; midi; minuit
        """,
        "datetime": """
            demain à 7h; aujourd'hui à 17h; demain à midi; ce soir; cet après-midi; demain matin;
            vendredi à 15h; lundi à 9h30; samedi soir; mardi prochain à dix heures;
            le 3 mars à 14h; dans 20 minutes; dans une heure; demain; jeudi; 18h30
        """,
        "duration": """
            10 secondes; trente secondes; une minute; 5 minutes; 15 min; vingt minutes;
            une demi-heure; une heure; 2 heures; une heure et demie; quatre heures; un jour;
            3 jours; deux nuits; une semaine; 2 semaines; un mois; 6 mois; un an
        """,
    },
    "zh": {
        "number": """
            1; 2; 3; 5; 8; 12; 20; 45; 100; 250; 1200; 2.5; 一; 两; 三; 四; 五; 六; 十; 十五; 二十;
            二十五; 三十二; 一百; 两百五十; 一千; 三万
        """,
        "ordinal": """
            第一; 第二; 第三; 第四; 第五; 第六; 第七; 第八; 第九; 第十; 第十二; 第二十; 第二十一;
            第1; 第2; 第3; 第5; 第10
        """,
        "money": """
            5元; 20元; 12.5元; 100块; 250块钱; ¥300; $100; 50美元; 30欧元; 40英镑; 3000日元;
            一块钱; 五元; 二十美元; 一百块; 两百五十元; 一千元; 三万元; 十块五毛
        """,
        "date": """
            今天; 明天; 昨天; 后天; 周一; 周二; 星期三; 星期四; 这周五; 周六; 星期天; 下周一;
            下个星期五; 上周二; 3月3日; 6月21号; 一月十五日; 五月一号; 2026年10月9日; 15号;
            2027-06-30; 三天后; 两天前; 下周; 这个周末; 下个月
        """,
        "time": """
            7:30; 9:00; 14:00; 18:45; 8点; 15点; 十点; 两点; 六点半; 九点一刻; 8点20分; 七点四十五;
            早上7点; 上午十点; 下午三点; 下午4点半; 晚上8点; 中午12点; 凌晨一点
        """,
        "datetime": """
            明天早上7点; 今天下午5点; 明天中午12点; 今晚; 今天下午; 明天上午; 周五下午三点;
            周一9:30; 周六晚上; 下周二上午十点; 3月3日14点; 20分钟后; 一个小时后; 明天; 星期四;
            晚上六点半
        """,
        "duration": """
            10秒; 三十秒; 一分钟; 5分钟; 15分钟; 二十分钟; 半小时; 一个小时; 2小时; 一个半小时;
            四个小时; 一天; 3天; 两晚; 一周; 两个星期; 一个月; 6个月; 一年
        """,
    },
}

SAMPLE_VALUES: dict[str, dict[str, tuple[str, ...]]] = {
    language: {type: tuple(map(str.strip, texts.split(";"))) for type, texts in by_type.items()}
    for language, by_type in _SAMPLES.items()
}
"""Texts that resolve, by language and then by type: `SAMPLE_VALUES["en"]["date"]`."""
