// Only a line of words, to learn whether the fonts can show them.
#import "common.typ": *
#show: plain.with(10pt)
#data #strong(data)
