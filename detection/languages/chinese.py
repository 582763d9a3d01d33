"""Chinese: a character is a word, and its term is the pair of characters that it begins."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from detection.languages.frequencies import RAREST, rarities
from detection.languages.language import BlockPagePhrases, Boilerplate, Headings, Language, LemmaInfo
from detection.text.analysed import Hashes, Positions
from detection.text.hashing import HASHED, mix
from index.hash_table import HashTable

# Neighbouring pairs share a character, so each brings about half of its rarity as new evidence.
OVERLAP = 0.5


@cache
def _converter() -> Any:
    import opencc

    return opencc.OpenCC("tw2s")


@cache
def simplified(character: str) -> str:
    """The simplified form, converted without context, so that both scripts always give one result."""
    converted = str(_converter().convert(_converter().convert(character)))
    return converted if len(converted) == 1 else character


@cache
def _rarity_table(length: int) -> tuple[HashTable[np.uint32], NDArray[np.float64]]:
    """The characters (length 1) or the pairs (2) inside listed words, with their rarities."""
    listed = rarities("zh")
    points = np.frombuffer("\0".join(listed).encode("utf-32-le"), np.uint32)
    frequencies = (10 ** -np.array([*listed.values()]))[(points == 0).cumsum()]  # of each character's word
    at = np.flatnonzero(points if length == 1 else np.minimum(points[:-1], points[1:]))
    keys, numbers = np.unique(points[at] if length == 1 else mix(points[at], points[at + 1]), return_inverse=True)
    return HashTable(keys), -np.log10(np.bincount(numbers, frequencies[at]))


def _rarities(keys: Hashes, length: int) -> NDArray[np.float64]:
    listed, listed_rarities = _rarity_table(length)
    found, at = listed.firsts(keys)
    values = np.full(len(keys), RAREST)
    values[found] = listed_rarities[at]
    return values


def pair_characters(forms: Hashes, terms: Hashes, tenths: NDArray[np.uint8], sentence_words: Positions) -> None:
    """Give each character, in place, the term and the rarity of the pair that it begins within its sentence.

    A pair inside a listed word is as common as such words are; any other, as its two characters meeting by chance.
    """
    is_han = forms < HASHED
    if not is_han.any():
        return
    begins_pair = is_han & np.append(is_han[1:], False)
    begins_pair[sentence_words[1:] - 1] = False
    at = np.flatnonzero(begins_pair)
    firsts, seconds = forms[at], forms[at + 1]
    terms[at] = mix(firsts, seconds)
    rarity = np.minimum(_rarities(terms[at], 2), _rarities(firsts, 1) + _rarities(seconds, 1))
    tenths[at] = np.rint(10 * OVERLAP * rarity)


CHINESE = Language(
    code="zh",
    names={"en": "Chinese", "ru": "китайский", "zh": "中文"},
    script="han",
    lemmatise=lambda character: LemmaInfo(),  # it means nothing to the matcher until it is paired
    common_words=("的", "中国"),
    country="cn",
    lemmas_are_words=True,
    encodings=("gb18030", "big5"),
    tesseract="chi_sim",
    headings=Headings(
        bibliography=("(?:主要)?(?:[参參]考|引用|[征徵]引)(?:文[献獻]|[资資]料|[书書]目)(?:references)?",),
        notes=("[注註][释釋解]?",),
        contents=("目[录錄次](?:contents)?",),
        appendix=("附[录錄件]",),
        closing=("致[谢謝]|[后後][记記]",),
        main=(
            "(?:中文|英文|内容)?摘要|引言|[绪緒][论論]|前言|序言|[结結][论論语語]|结束语|总结与展望|致[谢謝]|[后後][记記]",
        ),
        standard=(
            "[实實][验驗](?:目的|要求|原理|内容|步骤|过程|环境|器材|仪器|设备|数据|结果|分析|总结|结论|心得|任务)(?:[与和及].{2,4})?",
            "研究(?:背景|意义|方法|现状|内容)|文献综述|(?:本章)?小结|总结|思考题|数据处理|误差分析|结果与(?:讨论|分析)|心得体会",
        ),
    ),
    boilerplate=Boilerplate(
        institution=(r"大[学學]|[学學]\s*院|院\s*系|研究所|[专專]\s*[业業]|培养单位",),
        work=(
            r"[学學]位[论論]文|[毕畢][业業](?:[论論]文|[设設][计計])|课程(?:论文|设计|名称)|[实實]\s*[验驗]\s*[报報]\s*告|[硕碩博]士[论論]文",
        ),
        author=(r"(?:学\s*生|作\s*者)?\s*姓\s*名|作\s*者|研\s*究\s*生(?!院)|学\s*生",),
        supervisor=(
            r"指\s*[导導]\s*[教老]|[导導]\s*[师師]|任课教师|[学學]\s*[号號]|班\s*级|(?:完成|答辩|提交|实验)?日\s*期",
        ),
        topic=(r"[题題]\s*目|实验名称",),
        declaration=(
            r"(?:本人(?:郑重|鄭重)?(?:[声聲]明|承诺)|[声聲]明.{0,4}本人).{0,200}?(?:[独獨]立|研究工作|研究成果|抄袭)",
        ),
        licence=(
            r"(?:本人|作者)(?:完全)?了解.{0,80}?(?:保留|保存|使用).{0,20}?[论論]文|本人(?:授[权權]|同意).{0,120}?[论論]文",
        ),
        hints=("本人", "了解"),
        form_words=(
            r"本人|[论論]文|[声聲]明|作者|[导導][师師]|引用|[签簽][名字]|日期|保密|授[权權]|法律|[学學]校|成果|贡献|标明|涉密|解密|审定|勾选|致?谢意?",
            "图书馆|数据库|电子版|印刷|检索|查阅|借阅|著作权|规定|出版|复制|机构|同意|送交",
        ),
        task=(r".{0,30}任\s*[务務]\s*[书書]",),
        task_fields=(
            "主要(?:内容|任务)",
            "(?:基本|技术|设计)要求",
            "原始(?:数据|资料)",
            "进度(?:安排|计划)|进程安排",
            "(?:起止|起讫|完成|下达|发题)(?:日期|时间|期限)",
            "(?:指导教师|导师|学生|主任)[（(]?签[名字]",
            "参考(?:资料|文献)",
        ),
        statement_labels=(
            r"^[\W\d]*(?:致\s*[谢謝]|基\s*金\s*[项項]\s*目|资助项目|利益冲突|作者贡献)|^本研究经.{0,20}伦理委员会",
        ),
        thanks=(r"本(?:文|研究|课题|工作).{0,8}?(?:得到|受|由|系|获).{0,80}?(?:资助|基金)|(?:衷心|特别|在此)感[谢謝]",),
        thanks_hints=("资助", "基金", "感谢", "感謝"),
        thanks_words=(
            r"[谢謝]|基\s*金|[项項]\s*目|资助|计划|课题|支持|帮助|指导|老师|同学|建议|利益|冲突|作者|伦理|同意",
        ),
        journal=(r"[学學]\s*[报報]|[杂雜][志誌]|第\s*\d+\s*[卷期]",),
        imprint_labels=(
            r"(?:收稿|修回|录用|出版)日期|(?:第一)?作者(?:简介|单位)|通[信讯]作者|中图法?分类号|文献标[志识]码|文章编号|引用格式|责任编辑",
        ),
        abstract_labels=(r"(?:内容)?[摘提]\s*要",),
        keyword_labels=(r"[关關]\s*[键鍵]\s*[词詞字]",),
        official_names=(r"《[^《》]{2,80}》|中华人民共和国[\u3400-\u9fff]{1,20}?(?:法|条例|部|委员会|总局)",),
        academic_words="""
            本文 本次实验 实验目的 研究目的 主要 基本原理 方法 掌握 了解 通过 分析 结果表明 如图所示 如表所示
            采用统计学软件进行数据分析 计量资料 计数资料 以均数标准差表示 组间比较采用检验 差异有统计学意义
        """,
        caption_labels=("[图圖表]|续表",),
    ),
    ibid=("同上|同注",),
    block_pages=BlockPagePhrases(
        labels=(
            r"(?:(?:http )?错误 ?)?[45]\d\d ?(?:错误|页面)?",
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
        ),
        notices=(
            r"[请請]您?先?(?:登录|登陆|登入|登錄)",
            r"(?:登录|登陆|登入)后.{0,6}(?:查看|阅读|继续|访问|浏览)",
            r"忘记密码",
            r"(?:尚未|需要先?)登录",
            r"[请請](?:输入|輸入|完成|进行|点击).{0,8}(?:验证|驗證)",
            r"(?:拖动|滑动).{0,6}滑块",
            r"(?:访问|请求|操作)(?:过于|太)频繁",
            r"[您你]的?.{0,8}(?:异常|不是机器人)",
            r"[您你](?:所|要)?(?:访问|查找|请求|浏览|找|訪問)的.{0,12}(?:不存在|删除|找不到|未找到|无法|出错)",
            r"[请請]稍[后後](?:再试|重试|再試)",
            r"[您你](?:没有|无)权",
        ),
        waiting=(
            r"^.{0,8}(?:加载中|正在加载|载入中|載入中|请稍[候等]).{0,12}$",
            r"(?:启用|开启|打开|啟用|需要).{0,8}javascript",
        ),
    ),
)
