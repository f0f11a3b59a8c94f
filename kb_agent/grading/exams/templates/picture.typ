// Only a picture, on a page of its own size.
#import "common.typ": *
#show: plain.with(10pt)
#set page(width: auto, height: auto, margin: 0pt)
#image(bytes(data))
