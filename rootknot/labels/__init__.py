"""Pascal VOC, YOLO and COCO labels, in and out."""
