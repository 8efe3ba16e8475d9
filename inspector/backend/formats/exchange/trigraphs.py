r"""Praat's backslash trigraphs, such as `\sh` for ʃ, in which older TextGrids hold IPA and accented letters."""

import re

# The two characters after the backslash, and the code points that Praat's "Convert to Unicode" gives for them.
_TABLE = """
'a=27 [f=5B bs=5C ]f=5D un=5F |f=7C !d=A1 c/=A2 Lp=A3 cu=A4 Y==A5 SS=A7 co=A9 a_=AA <<=AB no=AC -h=AD re=AE dg=B0
+-=B1 ||=B6 .c=B7 o_=BA >>=BB ?d=BF A`=C0 A'=C1 A^=C2 A~=C3 A"=C4 Ao=C5 Ae=C6 C,=C7 E`=C8 E'=C9 E^=CA E"=CB I`=CC
I'=CD I^=CE I"=CF N~=D1 O`=D2 O'=D3 O^=D4 O~=D5 O"=D6 xx=D7 O/=D8 U`=D9 U'=DA U^=DB U"=DC Y'=DD Th=DE ss=DF a`=E0
a'=E1 a^=E2 a~=E3 a"=E4 ao=E5 ae=E6 c,=E7 e`=E8 e'=E9 e^=EA e"=EB i`=EC i'=ED i^=EE i"=EF dh=F0 n~=F1 o`=F2 o'=F3
o^=F4 o~=F5 o"=F6 :-=F7 o/=F8 u`=F9 u'=FA u^=FB u"=FC y'=FD th=FE y"=FF A;=104 a;=105 C'=106 c'=107 C<=10C c<=10D
D<=10E d<=10F D-=110 d-=111 E;=118 e;=119 E<=11A e<=11B h-=127 L/=141 l/=142 N'=143 n'=144 N<=147 n<=148 ng=14B
O:=150 o:=151 oe=153 R<=158 r<=159 S'=15A s'=15B S<=160 s<=161 T<=164 t<=165 Uo=16E uo=16F U:=170 u:=171 Y"=178
Z'=179 z'=17A Z!=17B z!=17C Z<=17D z<=17E fd=192 |1=1C0 |2=1C1 |-=1C2 G<=1E6 g<=1E7 at=250 as=251 ab=252 ay=252
b^=253 ct=254 cc=255 d.=256 d^=257 e-=258 sw=259 sr=25A ef=25B er=25C kb=25E j-=25F g^=260 gs=261 gc=262 gf=263
rh=264 ht=265 h^=266 hj=267 i-=268 ic=26A l~=26B l-=26C l.=26D lz=26E mt=26F ml=270 mj=271 nj=272 n.=273 nc=274
o-=275 Oe=276 ff=278 rt=279 rl=27A r.=27B f.=27D fh=27E id=27F rc=280 ri=281 s.=282 sh=283 j^=284 ir=285 t.=288
u-=289 hs=28A vs=28B vt=28C wt=28D yt=28E yc=28F z.=290 zc=291 zh=292 ?g=294 9e=295 O.=298 bc=299 G^=29B hc=29C
jc=29D lc=29F ?-=2A1 9-=2A2 ts=2A6 tS=2A7 ^h=2B0 ^H=2B1 ^j=2B2 ^w=2B7 ^y=2B8 ap=2BC ^?=2C0 ^9=2C1 '1=2C8 '2=2CC
:f=2D0 .f=2D1 hr=2DE ^g=2E0 ^l=2E1 ^s=2E2 ^x=2E3 `^=300 '^=301 ^^=302 ~^=303 -^=304 N^=306 :^=308 0^=30A v^=30C
T(=318 T)=319 cn=31A cv=31C T^=31D Tv=31E +v=31F -v=320 :v=324 0v=325 |v=329 Nv=32A nv=32F ~v=330 ~<=334 3v=339
Uv=33A Dv=33B li=361 Al=391 Be=392 Ga=393 De=394 Ep=395 Ze=396 Et=397 Te=398 Io=399 Ka=39A La=39B Mu=39C Nu=39D
Xi=39E On=39F Pi=3A0 Ro=3A1 Si=3A3 Ta=3A4 Up=3A5 Fi=3A6 Ci=3A7 Ps=3A8 Om=3A9 al=3B1 be=3B2 bf=3B2 ga=3B3 de=3B4
ep=3B5 ze=3B6 et=3B7 te=3B8 tf=3B8 io=3B9 ka=3BA la=3BB mu=3BC nu=3BD xi=3BE on=3BF pi=3C0 ro=3C1 s2=3C2 si=3C3
ta=3C4 up=3C5 fi=3C6 cf=3C7 ci=3C7 ps=3C8 om=3C9 t2=3D1 f2=3D5 o2=3D6 hI=5B4 cE=5B5 sE=5B6 pA=5B7 qA=5B8 hO=5B9
qU=5BB dq=5BC ?+=5D0 B+=5D1 G+=5D2 D+=5D3 H+=5D4 V+=5D5 Z+=5D6 X+=5D7 Y+=5D8 J+=5D9 K%=5DA K+=5DB L+=5DC M%=5DD
M+=5DE N%=5DF N+=5E0 S+=5E1 9+=5E2 P%=5E3 P+=5E4 C%=5E5 C+=5E6 Q+=5E7 R+=5E8 W+=5E9 T+=5EA ^m=1D50 ^N=1D51 ^M=1D5A
^f=1DA0 ^Y=1DA3 ^G=1DAD --=2013 "l=201C "r=201D bu=2022 'p=2032 "p=2033 _u=203F ^n=207F eu=20AC TM=2122 tm=2122
<-=2190 ^|=2191 ->=2192 _|=2193 <>=2194 <==21D0 ^#=21D1 =>=21D2 _#=21D3 eq=21D4 At=2200 dd=2202 Er=2203 O|=2205
e==2208 su=2211 -m=2212 /d=2215 Vr=221A oc=221D oo=221E an=2227 or=2228 ni=2229 uu=222A in=222B .3=2234 =~=2245
~~=2248 =/=2260 =3=2261 <_=2264 >_=2265 c==2282 o+=2295 ox=2297 Tt=22A5 ..=22EF pf=261E sp=2660 cl=2663 he=2665
di=2666 f5=2740 FI=FB01 FL=FB02 sU=FB35 vO=FB4B
"""
_CHARACTERS = {entry[:2]: "".join(chr(int(code, 16)) for code in entry[3:].split("+")) for entry in _TABLE.split()} | {
    f"{mark} ": mark for mark in "%#^_"
}  # without the backslash, these would set a style
_BACKSLASH = r"\bs"
_TRIGRAPH = rf"\\({'|'.join(map(re.escape, _CHARACTERS))})"  # slow to compile, and seldom needed


def from_trigraphs(label: str) -> str:
    """A label as Praat shows it. A backslash that starts no trigraph stays."""
    return re.sub(_TRIGRAPH, lambda match: _CHARACTERS[match[1]], label) if "\\" in label else label


def as_label(text: str) -> str:
    """The label that Praat shows as this text. Only a backslash that would start a trigraph needs changing."""
    return re.sub(_TRIGRAPH, lambda match: _BACKSLASH + match[1], text) if "\\" in text else text
