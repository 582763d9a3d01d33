"""What sites say in place of a page, in English, Russian, Belarusian and Chinese."""

import re


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns), re.IGNORECASE)


LABEL = _any_of(
    r"(?:(?:http )?(?:error|ошибка|памылка|错误) ?)?[45]\d\d ?(?:error|ошибка|памылка|错误|页面)?",
    r"(?:error )?(?:[45]\d\d )?(?:(?:page|file|article|document) )?(?:not found|unavailable|not available)",
    r"(?:[45]\d\d )?(?:forbidden|unauthorized|access denied|bad gateway|gateway time-?out|too many requests)",
    r"(?:[45]\d\d )?(?:(?:internal )?server error|"
    r"(?:database |application )?error|service (?:temporarily )?unavailable)",
    r"(?:please )?(?:log|sign)[ -]?(?:in|up|on)(?: required| to .{1,30}| or .{1,20})?",
    r"(?:login|authentication) required",
    r"just a moment",
    r"attention required",
    r"one more step",
    r"(?:security|robot|bot) check",
    r"(?:human )?verification(?: required)?",
    r"(?:re|h|smart)?captcha|are you a (?:robot|human)|(?:under |site )?maintenance|account suspended|ddos-guard|oops",
    r"вход(?: на сайт| в .{1,25})?|войти|авторизация|требуется авторизация|доступ (?:запрещ[её]н|ограничен|закрыт)",
    r"(?:[45]\d\d )?(?:страница|документ|файл|статья|ничего) не найден[ао]?|ошибка(?: сервера| базы данных)?",
    r"ой|вы не робот|проверка (?:браузера|безопасности)|капча|технические работы|(?:сайт|сервис) .{0,10}недоступен",
    r"уваход(?: на сайт| у .{1,25})?|увайсці|аўтарызацыя|доступ (?:забаронены|абмежаваны)|памылка(?: сервера)?",
    r"(?:[45]\d\d )?старонка не знойдзена|праверка (?:бяспекі|браўзера)|тэхнічныя работы",
    r"(?:用户|会员|账号|请先?)?(?:登录|登陆|登入)",
    r".{0,6}(?:安全|人机|访问|滑动)验证",
    r"验证码",
    r"安全驗證",
    r"访问(?:被拒绝|受限|异常)",
    r"禁止访问",
    r"(?:[45]\d\d ?)?(?:页面|网页|文章|内容|頁面)(?:不存在|未找到|找不到了?|已删除)",
    r"找不到(?:页面|网页|網頁)",
    r"出错[了啦]",
    r"(?:服务器|系统)(?:错误|维护中?)",
    r"提示信息",
)
"""The whole of a title or a heading."""

NOTICE = _any_of(
    # Signing in.
    r"(?:please|must|need to|have to) (?:be )?(?:log|sign)(?:ged|ed)?[ -]?in|forgot(?:ten)? (?:your )?password",
    r"(?:log ?in|sign in|subscribe|register)(?: or [\w ]{1,20})? to (?:continue|view|read|see|access|your account)",
    r"only (?:available )?(?:to|for) (?:registered|subscribers|members)|(?:subscribers|members|registered users) only",
    r"войдите|авторизуйтесь|(?:необходимо|нужно|должны) (?:войти|авторизоваться|зарегистрироваться)|забыли пароль",
    r"только (?:для )?(?:зарегистрированны|авторизованны|подписчик)",
    r"увайдзіце",
    r"ўвайдзіце",
    r"аўтарызуйцеся",
    r"(?:неабходна|трэба) (?:[уў]вайсці|аўтарызавацца)",
    r"забылі(?:ся)? пароль",
    r"толькі (?:для )?зарэгістраваны",
    r"[请請]您?先?(?:登录|登陆|登入|登錄)",
    r"(?:登录|登陆|登入)后.{0,6}(?:查看|阅读|继续|访问|浏览)",
    r"忘记密码",
    r"(?:尚未|需要先?)登录",
    # Proving to be human.
    r"(?:verify|verifying|confirm|prove|make sure)(?: that)? you(?: are|['’]re) (?:a |not a )?(?:human|robot|bot)",
    r"i['’]m not a robot",
    r"(?:complete|solve|enter|type) the (?:captcha|security check|challenge|characters|code)",
    r"checking (?:your browser|if the site)",
    r"(?:unusual|suspicious|automated) (?:traffic|activity|requests) from your",
    r"you have been blocked",
    r"enable javascript and cookies",
    r"review the security of your connection|security service to protect itself|ray id",
    r"(?:подтвердите|докажите|убедиться),? что (?:вы|запросы)",
    r"я не робот",
    r"введите (?:символы|код|текст|капчу)",
    r"пройдите проверку",
    r"(?:запросы|активность).{0,30}с вашего",
    r"похожи на автоматические",
    r"провер\w+ (?:ваш\w* )?браузер",
    r"ваш ip.{0,30}заблокирован",
    r"(?:пацвердзіце|дакажыце),? што вы|я не робат|[уў]вядзіце (?:сімвалы|код|тэкст)|прайдзіце праверку",
    r"[请請](?:输入|輸入|完成|进行|点击).{0,8}(?:验证|驗證)",
    r"(?:拖动|滑动).{0,6}滑块",
    r"(?:访问|请求|操作)(?:过于|太)频繁",
    r"[您你]的?.{0,8}(?:异常|不是机器人)",
    # Errors.
    r"(?:page|url|article|document|file|resource|content)"
    r"(?: that)? you(?: are|['’]re| were| have)? (?:looking for|requested)",
    r"(?:this|that|the requested) (?:page|url|article|content|resource)"
    r".{0,40}(?:not (?:be )?found|n['’]t be found|(?:not|n['’]t) exist"
    r"|no longer|not available|unavailable|been (?:re)?moved)",
    r"(?:n['’]t|not) find (?:the|that|this) page",
    r"you do(?: not|n['’]t) have (?:permission|access)",
    r"something went wrong",
    r"try again later",
    r"error establishing a database",
    r"server encountered an",
    r"(?:down for|undergoing) (?:scheduled )?maintenance",
    r"this domain (?:is|may be) for sale",
    r"(?:запрашиваем|запрошенн|так)\w+ (?:вами )?(?:страниц|документ|материал)\w*"
    r".{0,30}(?:не найден|не существует|нет|удал[её]н|недоступ)",
    r"страниц\w+,? которую вы",
    r"у вас нет (?:прав|доступа)",
    r"что-то пошло не так",
    r"(?:попробуйте|повторите).{0,20} (?:позже|позднее)",
    r"(?:сайте|сервере) (?:ведутся|проводятся) технические",
    r"доступ к .{0,40}ограничен",
    r"возможно, она была (?:удалена|перемещена)",
    r"(?:запытан|так)\w+ (?:вамі )?старон\w+.{0,30}(?:не знойдзена|не існуе|няма|выдалена)",
    r"старонк\w+,? якую вы",
    r"[уў] вас няма (?:правоў|доступу)",
    r"паспрабуйце.{0,20} пазней",
    r"[您你](?:所|要)?(?:访问|查找|请求|浏览|找|訪問)的.{0,12}(?:不存在|删除|找不到|未找到|无法|出错)",
    r"[请請]稍[后後](?:再试|重试|再試)",
    r"[您你](?:没有|无)权",
)
"""Said to the visitor. An article about such pages names them, or puts these words in quotation marks."""

WAITING = _any_of(
    r"^\W*(?:(?:app |page |content )?(?:is )?loading|please wait|"
    r"(?:ид[её]т )?загрузка|загружается|подождите|пачакайце|загружаецца)\b.{0,40}$",
    r"^.{0,8}(?:加载中|正在加载|载入中|載入中|请稍[候等]).{0,12}$",
    r"(?:enable|turn on|activate|requires?|needs?|without|включите|включить|требуется|уключыце|патрабуецца) "
    r".{0,25}javascript",
    r"javascript.{0,20}(?:is required|disabled|enabled|отключ[её]н|выключен|адключаны)",
    r"(?:启用|开启|打开|啟用|需要).{0,8}javascript",
)
"""Shown until a script brings the text."""
