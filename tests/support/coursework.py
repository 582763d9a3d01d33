"""The pages that every student's work has, in each language, and archives as learning platforms pack them.

The universities are made up, and the names are the commonest of each language.
"""

import io
import zipfile

TITLE_PAGES = {
    "ru": """Министерство науки и высшего образования Российской Федерации
Федеральное государственное бюджетное образовательное учреждение высшего образования «Приозёрный государственный университет»
Факультет естественных наук
Кафедра общей экологии
ОТЧЁТ
по лабораторной работе № 3
по дисциплине «Экология пресных вод»
на тему: «Влияние бобровых плотин на малые реки»
Выполнил: студент группы ЭК-21
{author}
Проверил: доцент, канд. биол. наук
Сидоров С. С.
Приозёрск 2026""",
    "be": """Міністэрства адукацыі Рэспублікі Беларусь
Установа адукацыі «Азёрны дзяржаўны ўніверсітэт»
Кафедра агульнай экалогіі
КУРСАВАЯ РАБОТА
Уплыў бабровых плацін на малыя рэкі
Выканаў: студэнт 3 курса {author}
Навуковы кіраўнік: дацэнт Сідараў С. С.
Мінск, 2026""",
    "zh": """湖滨大学
本科毕业论文
题    目：河狸水坝对小型河流的影响
学    院：生命科学学院
专    业：生态学
姓    名：{author}
学    号：20220417
指导教师：张伟 教授
2026年5月""",
    "en": """Lakeside University
Department of Ecology
The Effect of Beaver Dams on Small Rivers
A thesis submitted in partial fulfilment of the requirements for the degree of Bachelor of Science.
Student: {author}
Supervisor: Dr Jane Jones
May 2026""",
}
AUTHORS = {"ru": "Иванов И. И.", "be": "Іваноў І. І.", "zh": "李明", "en": "John Smith"}
DECLARATIONS = {
    "ru": """Заявление о самостоятельном характере работы
Я, студент четвёртого курса, заявляю, что в моей выпускной работе не содержится элементов плагиата. Все прямые заимствования из печатных и электронных источников имеют соответствующие ссылки.
Я ознакомлен с действующим в университете положением, согласно которому обнаружение плагиата влечёт дисциплинарное взыскание.
Подпись ____________ Дата ____________""",
    "be": """Заява аб самастойнасці
Пацвярджаю, што дадзеная праца выканана мною самастойна. Усе запазычанні з друкаваных крыніц маюць спасылкі на іх аўтараў.
Подпіс ____________""",
    "zh": """学位论文原创性声明
本人郑重声明：所呈交的论文是本人在导师指导下独立取得的成果。除文中已经注明引用的内容外，本论文不含他人已经发表的成果。本声明的法律后果由本人承担。
作者签名：      日期：""",
    "en": """Declaration of Originality
I hereby declare that this thesis is my own work. All sources that I have used are acknowledged in the references. It has not been submitted for a degree at any other university.
Signed: ____________ Date: ____________""",
}
LICENCES = {
    "ru": """Согласие на размещение работы
Я разрешаю университету безвозмездно разместить мою работу в электронной библиотеке. Подтверждаю, что работа не нарушает авторских прав третьих лиц.
Подпись ____________""",
    "be": """Згода на размяшчэнне
Дазваляю ўніверсітэту бязвыплатна размясціць маю працу ў рэпазіторыі бібліятэкі. Аўтарскія правы на працу застаюцца за мной.
Подпіс ____________""",
    "zh": """学位论文使用授权书
本人完全了解学校有关保留、使用学位论文的规定，同意学校保留论文的复印件和电子版。本人授权学校将本论文编入数据库。
作者签名：      导师签名：""",
    "en": """Licence to publish
I grant the University a non-exclusive licence to archive my thesis in its repository. I keep the copyright, and the licence infringes no rights of any third party.
Signature: ____________""",
}
TASK_FORMS = {
    "ru": """ЗАДАНИЕ на курсовой проект
1. Тема проекта: бобровые плотины
2. Срок сдачи законченного проекта: 15 мая
3. Исходные данные к проекту: съёмка трёх ручьёв за пять лет, карта водосбора.
4. Перечень подлежащих разработке вопросов: оценить скорость заиления прудов и предложить способы защиты дорог от подтопления.
5. Дата выдачи задания: 1 февраля
Задание принял к исполнению ____________""",
    "be": """ЗАДАННЕ на дыпломную работу
1. Тэрмін здачы закончанай работы: 15 мая
2. Зыходныя даныя да работы: здымка трох ручаёў за пяць гадоў.
3. Дата выдачы задання: 1 лютага
Заданне прыняў да выканання ____________""",
    "zh": """毕业设计任务书
主要内容：调查三条溪流的河狸水坝，估算池塘淤积的速度。
基本要求：完成一万字的论文和两张地图。
进度安排：二月调查，四月成文。
指导教师签名：""",
    "en": """Thesis Assignment
Submission deadline: 15 May
Initial data: a survey of three streams over five years.
Questions to be addressed: how fast the ponds silt up, and how roads can be kept from flooding.
Date of issue: 1 February
Student's signature: ____________""",
}
HEADINGS = {
    "ru": ("Введение", "Глава 1. Плотины и пруды", "Глава 2. Ночной поезд", "Заключение", "Приложение А"),
    "be": ("Уводзіны", "Раздзел 1. Плаціны і сажалкі", "Раздзел 2. Начны цягнік", "Заключэнне", "Дадатак А"),
    "zh": ("绪论", "第一章 水坝与池塘", "第二章 夜车", "结论", "附录A"),
    "en": ("Introduction", "Chapter 1. Dams and ponds", "Chapter 2. The night train", "Conclusion", "Appendix A"),
}


def title_page(language, author=None):
    return spaced(TITLE_PAGES[language].format(author=author or AUTHORS[language]))


def spaced(lines):
    """Each line as a paragraph, as the readers give them."""
    return lines.replace("\n", "\n\n")


def listing(functions):
    return "\n".join(
        f"def measure_pond_{n}(depths, width):\n    total = sum(depths) * width / {n + 2}\n    return round(total, {n})"
        for n in range(functions)
    )


def archive(path, members, code_page=None):
    """Write a ZIP file. With a `code_page`, its names are in that and are not marked, as Windows packs them."""
    packed = io.BytesIO()
    # zipfile would mark a name beyond ASCII, so each is written as a stand-in of its length, and then replaced.
    stand_ins = {name: f"{n}<".ljust(len(name.encode(code_page)), ">") for n, name in enumerate(members) if code_page}
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in members.items():
            file.writestr(stand_ins.get(name, name), content)
    data = packed.getvalue()
    for name, stand_in in stand_ins.items():
        data = data.replace(stand_in.encode(), name.encode(code_page))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path
